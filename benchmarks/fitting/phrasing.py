"""Fits memgraph_engine/understanding/phrasing_weights.tsv: python -m benchmarks.fitting.phrasing"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.fitting.training_stories import FOLDS, Story, training_stories
from memgraph_engine.understanding.phrasing import BIAS, WEIGHTS_FILE, Phrasing, features_of

FEWEST_STORIES = 5
"""A word that fewer stories use says more about them than about English."""
SMALLEST_WEIGHT = 0.06


def labelled(story: Story) -> Iterator[tuple[str, Phrasing]]:
    """The labels follow from the checks: a change answers after a wrong message, and an aside is wrong after it."""
    checks = [check for check in story["checks"] if check["kind"] in ("current", "plain", "both", "as_of")]
    right = {n for check in story["checks"] for n in check["want"]}
    asides = {n for check in checks for n in check["not"] if check["kind"] != "as_of" and n > max(check["want"])}
    changes = {
        n for check in checks for n in check["want"] if n > min(check["not"], default=n) and check["kind"] != "both"
    }
    for told in story["messages"]:
        yield told["text"], Phrasing(told["n"] in changes, told["n"] in asides - right, told["junk"])


def fit(stories: Sequence[Story]) -> dict[str, np.ndarray]:
    texts, labels = zip(*(pair for story in stories for pair in labelled(story)), strict=True)
    spread = Counter(
        f for story in stories for f in {f for told in story["messages"] for f in features_of(told["text"])}
    )
    features = sorted(feature for feature, count in spread.items() if count >= FEWEST_STORIES)
    table = CountVectorizer(analyzer=features_of, vocabulary=features).transform(texts)
    models = [LogisticRegression(C=0.5, max_iter=1000).fit(table, column) for column in np.array(labels).T]
    weights = np.hstack([np.vstack([model.coef_.T, model.intercept_]) for model in models]).round(2)
    return {f: row for f, row in zip([*features, BIAS], weights, strict=True) if abs(row).max() >= SMALLEST_WEIGHT}


def unseen_phrasings(stories: Sequence[Story], texts: Sequence[Sequence[str]]) -> dict[str, Phrasing]:
    """What the `texts` of each story get from a model that has not learnt from that story."""
    found = {}
    for fold in range(FOLDS):
        weights = fit([story for index, story in enumerate(stories) if index % FOLDS != fold])
        for text in (text for group in texts[fold::FOLDS] for text in group):
            found[text] = Phrasing(*sum(weights[f] for f in (BIAS, *features_of(text)) if f in weights).tolist())
    return found


def main() -> None:
    stories = training_stories()
    lines = ["\t".join([feature, *(f"{w + 0:g}" for w in row)]) for feature, row in fit(stories).items()]
    heading = "\t".join(["Written by python -m benchmarks.fitting.phrasing", *Phrasing._fields])
    WEIGHTS_FILE.write_text("\n".join([heading, *lines, ""]), encoding="utf-8")
    unseen = unseen_phrasings(stories, [[told["text"] for told in story["messages"]] for story in stories])
    pairs = [(labels, unseen[text]) for story in stories for text, labels in labelled(story)]
    for name, truth, odds in zip(Phrasing._fields, *np.array(pairs).transpose(1, 2, 0), strict=True):
        print(f"{name}: {truth.sum():.0f} examples, AUC {roc_auc_score(truth, odds):.3f} on unseen stories")


if __name__ == "__main__":
    main()
