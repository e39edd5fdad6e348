"""BERTScore: Zhang, Kishore, Wu, Weinberger and Artzi (2020), without idf weights or rescaling."""

from __future__ import annotations

import warnings
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from structdb.errors import Note, StructdbError
from structdb.measures.candidate import Candidate
from structdb.measures.registry import Measure, register
from structdb.metrics.embeddings import encoder_identity

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

# The authors' choices: a model for each language, and the layer that agreed best with human judges.
ENGLISH, MULTILINGUAL = "FacebookAI/roberta-large", "google-bert/bert-base-multilingual-cased"
LAYERS = {
    "bert-base-multilingual-cased": 9,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "distilbert-base-multilingual-cased": 5,
    "distilbert-base-uncased": 5,
    "distilroberta-base": 5,
    "roberta-base": 10,
    "roberta-large": 17,
    "scibert_scivocab_cased": 9,
    "scibert_scivocab_uncased": 8,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}


class Tokens(NamedTuple):
    vectors: np.ndarray  # of length 1
    counted: np.ndarray  # the marks at both ends can be matched, but are not averaged over


def identify_model(encoder: str | None) -> str:
    models = [encoder] if encoder else [ENGLISH, MULTILINGUAL]
    return "+".join(f"{Path(model).name}-{encoder_identity(model)[:8]}" for model in models)


@lru_cache(1)
def _load(name: str, identity: str) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    place = Path(name).expanduser() if Path(name).expanduser().is_dir() else name
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would warn of the missing weights of parts that are not used
    try:
        tokenizer, model = AutoTokenizer.from_pretrained(place), AutoModel.from_pretrained(place)
    except Exception as error:  # the hub, the tokeniser and the weights each fail in their own ways
        cause = str(error).strip().partition("\n")[0]
        raise StructdbError(
            f"Cannot load {name} for BERTScore: {cause} "
            "Give --encoder a Hugging Face name or a model's folder."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
    return tokenizer, (model.cuda() if torch.cuda.is_available() else model).eval()


@lru_cache(4)  # an item's summaries are measured one after another, against the same reference
def _encode(text: str, name: str, identity: str) -> Tokens:
    import torch

    tokenizer, model = _load(name, identity)
    limit = min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512))
    if len(tokenizer.encode(text, truncation=True, max_length=limit + 1)) > limit:
        message = f"BERTScore reads only the first {limit} tokens of a text, and some texts here are longer."
        warnings.warn(message, Note, stacklevel=2)
    ids = tokenizer.encode(text, truncation=True, max_length=limit)
    with torch.inference_mode():
        layers = model(torch.tensor([ids], device=model.device), output_hidden_states=True).hidden_states
        vectors = torch.nn.functional.normalize(layers[LAYERS.get(Path(name).name, -1)][0].float())
    marks = [id_ for id_ in (tokenizer.cls_token_id, tokenizer.sep_token_id) if id_ is not None]
    return Tokens(vectors.cpu().numpy(), ~np.isin(ids, marks))


def bertscore(statistic: int, candidate: Candidate) -> float:
    """Precision, recall or F1, by its position among those."""
    view = candidate.source.view
    name = view.encoder or (ENGLISH if view.language == "en" else MULTILINGUAL)
    texts = [" ".join(text.split()) for text in (candidate.text, candidate.reference)]
    if not all(texts):
        return 0.0
    summary, reference = (_encode(text, name, encoder_identity(name)) for text in texts)
    if not (summary.counted.any() and reference.counted.any()):
        return 0.0
    similarity = summary.vectors @ reference.vectors.T
    precision = float(similarity.max(axis=1)[summary.counted].mean())
    recall = float(similarity.max(axis=0)[reference.counted].mean())
    return (precision, recall, 2 * precision * recall / (precision + recall or 1))[statistic]


for _suffix, _statistic in {"": 2, "_precision": 0, "_recall": 1}.items():
    _doc = f"BERTScore's {_suffix[1:] or 'F1'} against the reference."
    _compute = partial(bertscore, _statistic)
    register(
        Measure(
            f"bertscore{_suffix}",
            _compute,
            _doc,
            best="highest",
            reads_reference=True,
            identify_model=identify_model,
        )
    )
