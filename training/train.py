"""Trains the embedded router: `uv run --no-sync --with scikit-learn python -m training.train`.

Each file in `prompts/` is named after its label and has a model-written, model-labelled prompt a line.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from flows.routing.classifier import WEIGHTS
from flows.routing.classifier.features import features
from renderers.language import language_of
from renderers.templates.template import builtin
from training import meanings
from training.score import unescaped

FOLDER = Path(__file__).parent
WRAPPINGS = {
    "en": ["Can you help? {}", "{} Thanks!", "hey, {}", "Quick one: {}", "{} please", "I need this for work. {}"],
    "ko": ["혹시 {}", "{} 부탁해요", "저기, {}", "급한데 {}", "{} 고마워", "궁금한 게 있는데요. {}"],
}
"""Courtesies, added to prompts of every label so that they come to mean nothing."""
LOOSENESS = 60
MEANING = 1.2
"""How much a word's vector counts beside the word itself."""


def examples() -> list[tuple[str, str]]:
    written = [
        (unescaped(line), path.stem)
        for path in sorted((FOLDER / "prompts").glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    written += [
        (question, template.form)
        for template in builtin().values()
        for questions in template.questions.values()
        for question in questions
    ]
    print(f"{len(written)} prompts")
    pick = random.Random(0).choice
    wrapped = [(pick(WRAPPINGS.get(language_of(text), ["{}"])).format(text), label) for text, label in written]
    return written + wrapped


def main() -> None:
    texts, labels = zip(*examples(), strict=True)
    words, vectors = meanings.vectors()
    vectorizer = DictVectorizer(dtype=np.float32)
    matrix = vectorizer.fit_transform([dict.fromkeys(words, 1), *map(features, texts)])[1:]
    hashes = np.array(vectorizer.feature_names_, np.uint32)
    word_columns, seen_columns = np.searchsorted(hashes, words), np.unique(matrix.indices)
    meaning = matrix[:, word_columns] @ vectors * MEANING

    # Halfway to equal weights: most messages do call for text, but a rare form must not be drowned.
    balance = {label: (len(labels) / 10 / count) ** 0.5 for label, count in Counter(labels).items()}
    model = LogisticRegression(C=LOOSENESS, max_iter=1000, class_weight=balance)
    model.fit(sparse.hstack([matrix[:, seen_columns], sparse.csr_matrix(meaning)], format="csr"), labels)

    weights = np.zeros((len(hashes), len(model.classes_)))
    weights[seen_columns] = model.coef_.T[: len(seen_columns)]
    weights[word_columns] += vectors @ model.coef_.T[len(seen_columns) :] * MEANING
    scale = np.abs(weights).max() / 127
    np.savez_compressed(
        WEIGHTS,
        labels=model.classes_,
        hashes=hashes,
        weights=np.round(weights / scale).astype(np.int8),
        scale=np.float32(scale),
        bias=model.intercept_.astype(np.float32),
    )
    print(f"{len(weights)} features, {WEIGHTS.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
