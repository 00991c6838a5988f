"""The error of `label` on short texts with 5 labels per class, beside logistic regression.

Each file in the supplied folder `text/` has the columns `text` and `label`. Both tools get the words,
and then the embeddings of all-MiniLM-L6-v2, which need `pip install sentence-transformers`.
"""

from dataclasses import replace

import inputs
import numpy as np
import pandas as pd
from harness import Bench, Row, print_row
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

DRAWS = 3
# CLINC150 marks the rows of no class so.
OUT_OF_SCOPE = "oos"


def rows(bench: Bench) -> list[Row]:
    """This part times nothing."""
    from sentence_transformers import SentenceTransformer

    bench = replace(bench, most_runs=1)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    print(
        "\n| Texts | Rows | Classes | Words: `auto` | Logistic | Embeddings: `auto` | Logistic |"
    )
    print("|---" * 7 + "|")
    for path in sorted(inputs.supplied("text").glob("*.csv*")):
        if bench.wants(name := path.name.split(".")[0]):
            table = pd.read_csv(path, usecols=["text", "label"], dtype=str).dropna()
            table = table[table["label"] != OUT_OF_SCOPE]
            embeddings = model.encode(table["text"].tolist(), normalize_embeddings=True)
            found = [errors(bench, table, embeddings, seed) for seed in range(DRAWS)]
            print_row(
                [name, len(table), table["label"].nunique()], np.mean(found, axis=0)
            )
    return []


def errors(
    bench: Bench, table: pd.DataFrame, embeddings: np.ndarray, seed: int
) -> list[float]:
    classes = np.unique(table["label"].to_numpy(str), return_inverse=True)[1]
    given = inputs.quota(classes, 5, seed)
    words, embedded = (
        LogisticRegression().fit(features[given], classes[given]).predict(features)
        for features in (TfidfVectorizer().fit_transform(table["text"]), embeddings)
    )
    own = inputs.label_arrays(
        bench, inputs.Data(embeddings, classes), given, "--no-scores"
    )
    others = [inputs.error(it, classes, given) for it in (words, own.result, embedded)]
    return [inputs.label_table(bench, table, given)[0], *others]
