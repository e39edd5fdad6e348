"""`structdb fetch`, as typed."""

from click.testing import CliRunner

from structdb.cli.commands.fetch import fetch
from tests.sources.test_eurlex import FRENCH, HIVES, act
from tests.sources.test_plos import DOIS, FILE, any_article


def test_a_list_saved_on_windows_is_fetched_and_a_bad_line_gives_exit_code_1(server, tmp_path):
    server.routes[FILE] = any_article
    listed, out = tmp_path / "dois.txt", tmp_path / "out"
    listed.write_bytes(f"\ufeff{DOIS[0]}\r\n\r\nbees\r\n{DOIS[1]}\r\n".encode())
    result = CliRunner().invoke(fetch, ["plos", "--list", listed, "--out", out, "--base-url", server.url])
    assert (result.exit_code, result.stdout) == (1, f"{out}: 2 saved, 0 already there, 1 failed\n")
    assert "bees: not the DOI" in result.stderr


def test_acts_are_fetched_from_the_address_in_the_environment(server, tmp_path):
    server.routes[f"/mirror/resource/celex/{HIVES}"] = act(FRENCH)
    result = CliRunner().invoke(
        fetch,
        ["eurlex", HIVES, "--language", "fr", "--out", tmp_path],
        env={"STRUCTDB_CELLAR_URL": f"{server.url}/mirror"},
    )
    assert result.exit_code == 0
    assert (tmp_path / f"{HIVES}.fr.html").read_text(encoding="utf-8") == act(FRENCH)
