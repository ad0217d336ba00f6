"""Trains the embedded router: `uv run --with scikit-learn python -m training.train`.

Each file in `prompts/` is named after its label and has a model-written, model-labelled prompt a line.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from flows.classifier import WEIGHTS
from flows.classifier.features import features
from renderers.language import language_of
from renderers.template import builtin
from training.score import unescaped

FOLDER = Path(__file__).parent
WRAPPINGS = {
    "en": ["Can you help? {}", "{} Thanks!", "hey, {}", "Quick one: {}", "{} please", "I need this for work. {}"],
    "ko": ["혹시 {}", "{} 부탁해요", "저기, {}", "급한데 {}", "{} 고마워", "궁금한 게 있는데요. {}"],
}
"""Courtesies, added to prompts of every label so that they come to mean nothing."""
LOOSENESS = 60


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
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(map(features, texts))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    # Halfway to equal weights: most messages do call for text, but a rare form must not be drowned.
    balance = {label: (len(labels) / 10 / count) ** 0.5 for label, count in Counter(labels).items()}
    model = LogisticRegression(C=LOOSENESS, max_iter=1000, class_weight=balance).fit(matrix, labels)
    weights = model.coef_.T
    scale = np.abs(weights).max() / 127
    np.savez_compressed(
        WEIGHTS,
        labels=model.classes_,
        hashes=np.array(vectorizer.feature_names_, np.uint32),
        weights=np.round(weights / scale).astype(np.int8),
        scale=np.float32(scale),
        bias=model.intercept_.astype(np.float32),
    )
    print(f"{len(weights)} features, {WEIGHTS.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
