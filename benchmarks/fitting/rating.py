"""Fits the classifier of sentences, and averages the requests: python -m benchmarks.fitting.rating

The text in sentences/ is model-written and model-labelled, by writers who saw neither the code nor the lives.
"""

from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from memgraph_engine import Settings
from memgraph_engine.models.embedders import load_embedder, load_multilingual
from memgraph_engine.reading.rating import WEIGHTS_FILE, WORD_BUCKETS, Rating, word_buckets
from memgraph_engine.recall.block.offers import USUAL_REQUEST_FILE

SENTENCES = Path(__file__).with_name("sentences")
_LOOSENESS = 6


def examples() -> list[tuple[str, str, str]]:
    """The writer, the label and the text."""
    files = sorted(SENTENCES.glob("*.tsv"))
    return [(file.stem, *line.split("\t")) for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def features(texts: tuple[str, ...]) -> sparse.csr_matrix:
    words = sparse.lil_matrix((len(texts), WORD_BUCKETS))
    for row, buckets in enumerate(map(word_buckets, texts)):
        words[row, buckets] = len(buckets) ** -0.5
    return sparse.hstack([words, load_multilingual(Settings()).embed(texts)]).tocsr()


def main() -> None:
    writers, labels, texts = zip(*examples(), strict=True)
    table, wanted = features(texts), np.array([Rating._fields.index(label) for label in labels])
    model = LogisticRegression(C=_LOOSENESS, max_iter=500).fit(table, wanted)
    np.save(WEIGHTS_FILE, np.vstack([model.coef_.T, model.intercept_]).astype(np.float16))
    requests = [text for text, label in zip(texts, labels, strict=True) if label == "personal"]
    np.save(USUAL_REQUEST_FILE, load_embedder(Settings()).embed(requests).mean(axis=0).astype(np.float16))
    # One writer alone wrote the last three labels, so here they count as passing.
    labelled = np.minimum(wanted, Rating._fields.index("passing"))
    unseen = cross_val_predict(model, table, labelled, groups=writers, cv=GroupKFold(4), method="predict_proba")
    for name, count in (("standing", 2), ("lasting", 4)):
        area = roc_auc_score(wanted < count, unseen[:, :count].sum(axis=1))
        print(f"{name}: area under the ROC curve {area:.3f}, on the text of writers who were left out")


if __name__ == "__main__":
    main()
