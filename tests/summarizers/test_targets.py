"""A file and a stored document take one way to a summary, and no option is ignored on it."""

import pytest

from structdb.errors import BadInput, Note, NotFound, UsageError
from structdb.metrics.plan import Plan
from tests.documents import add, document


@pytest.mark.parametrize("method", ["pretrained", "lexrank", "random"])
def test_a_file_and_its_stored_copy_get_the_same_summary(duck, examples, method):
    paths = [examples / "acts" / "32099R0001.html", examples / "articles" / "river-dna.xml"]
    from_files = duck.summarize(paths, method, words=90)
    duck.load(paths)
    assert duck.summarize([summary.key for summary in from_files], method, words=90) == from_files


def test_keys_are_read_together_and_come_back_in_the_order_given(duck, examples, monkeypatch):
    languages = ["en", "fr"] * 5
    add(duck, *(document(f"Boat {n} sails.", key=f"k{n}", language=code) for n, code in enumerate(languages)))
    reads, read = [], Plan.read
    monkeypatch.setattr(Plan, "read", lambda *arguments: reads.append(1) or read(*arguments))
    keys, errors = ["k7", "k2", "k7", "k9", "k0"], []
    names = [*keys, "nothing", examples / "acts" / "32099R0001.html"]
    summaries = duck.summarize(names, "lead", on_error=errors.append)
    assert [summary.key for summary in summaries] == [*keys, "32099R0001"]
    assert [type(error) for error in errors] == [NotFound]
    assert len(reads) == 2


@pytest.mark.parametrize(
    "option",
    [{"reference": "abstract"}, {"encoder": "some/model"}, {"collection": "mine"}, {"language": "en,fr"}],
    ids=str,
)
def test_an_option_that_would_be_ignored_is_refused(duck, examples, option):
    with pytest.raises(UsageError, match=f"--{next(iter(option))}"):
        duck.summarize(examples / "articles" / "river-dna.xml", "lead", **option)


def test_a_seed_that_changes_nothing_is_said_to(duck, examples):
    with pytest.warns(Note, match="--seed changes nothing"):
        duck.summarize(examples / "articles" / "river-dna.xml", "lead", seed=3)


def test_a_files_reference_is_the_kind_asked_for(duck, examples):
    path = examples / "articles" / "river-dna.xml"
    assert duck.summarize(path, "oracle", reference="abstract")[0].sentences
    with pytest.raises(UsageError, match="needs a human summary"):
        duck.summarize(path, "oracle", reference="key_points")


def test_plain_text_has_no_room_for_reasons(run, examples):
    shown = run("summarize", examples / "articles" / "river-dna.xml", "--explain", "--format", "text")
    assert shown.exit_code == 2
    assert "--explain does not apply" in shown.stderr


def test_a_notice_of_repeal_is_not_summarised_as_if_it_were_the_act(duck):
    add(duck, document("Repealed by:", "Directive 2099/7/EU", key="02098L0001-20990101", kind="act"))
    with pytest.raises(BadInput, match=r"only a notice .* repealed by Directive 2099/7/EU"):
        duck.summarize("02098L0001-20990101")
