"""Writes tfidf.json: some texts, and the features that scikit-learn gives them."""

import json
from pathlib import Path

from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer

TEXTS = [
    "My card is late, late, LATE!",
    "Is my  card\tlost?",
    "",
    "Où est ma carte? I'm lost",
    "Где моя карта? Où?",
    "моя карта 2 is late",
    "我的卡丢了",
    "我的卡在哪里 2",
]
WORD = r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+"

blocks = [
    TfidfVectorizer(sublinear_tf=True, min_df=2, token_pattern=WORD),
    TfidfVectorizer(
        sublinear_tf=True, min_df=2, analyzer="char_wb", ngram_range=(2, 5)
    ),
]
features = hstack([block.fit_transform(TEXTS) for block in blocks]).toarray() / 2**0.5
values = [round(value, 13) or 0 for value in features.ravel().tolist()]
stored = json.dumps([TEXTS, values], ensure_ascii=False, separators=(",", ":"))
Path(__file__).with_suffix(".json").write_text(stored + "\n", encoding="utf-8")
