"""Word vectors, by which what the router learns of one word carries over to words that no prompt of ours has.

They are the input embeddings of sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 (Apache-2.0). Only training
reads them: the classifier is linear, so they fold into one weight for each word and label.
"""

import json
import re
from pathlib import Path

import numpy as np
from gguf.utility import SafetensorsLocal
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

from flows.routing.classifier.features import hashed

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def vectors() -> tuple[list[int], NDArray[np.float32]]:
    """The features that stand for a word of that model, and a vector of length 1 for each."""
    tokenizer, weights = (Path(hf_hub_download(REPOSITORY, file)) for file in ("tokenizer.json", "model.safetensors"))
    rows: dict[int, int] = {}
    for row, (token, _) in enumerate(json.loads(tokenizer.read_bytes())["model"]["vocab"]):
        word = token.lstrip("▁").lower()
        if re.fullmatch("[가-힣]{2,3}|[ぁ-ヿ一-鿿]{2,3}", word):
            rows.setdefault(hashed(f"piece {word}"), row)
        elif token.startswith("▁") and re.fullmatch("[a-zà-ÿ]{3,}", word):
            rows.setdefault(hashed(f"word {word}"), row)
    tensor = SafetensorsLocal(weights).tensors["embeddings.word_embeddings.weight"]
    found = np.array(tensor.mmap_bytes().view(np.float32).reshape(tensor.shape)[list(rows.values())])
    found -= found.mean(axis=0)
    return list(rows), found / np.linalg.norm(found, axis=1, keepdims=True)
