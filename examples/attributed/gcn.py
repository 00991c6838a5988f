"""A graph convolutional network (Kipf and Welling 2017) in PyTorch Geometric, as an estimator."""

from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from torch.nn import functional
from torch_geometric.nn import GCNConv


class Gcn:
    def __init__(
        self, hidden: int = 16, epochs: int = 200, random_state: int = 0
    ) -> None:
        self.hidden, self.epochs, self.random_state = hidden, epochs, random_state

    def fit(self, X: Any, y: np.ndarray, graph: sparse.csr_matrix) -> Self:
        """`y` is -1 for an unlabelled vertex."""
        torch.manual_seed(self.random_state)
        features = torch.tensor(
            normalize(sparse.csr_matrix(X), "l1").toarray(), dtype=torch.float32
        )
        edges = torch.tensor(np.array(graph.nonzero()), dtype=torch.long)
        self.classes_, classes = np.unique(y[y >= 0], return_inverse=True)
        first = GCNConv(features.shape[1], self.hidden, cached=True)
        second = GCNConv(self.hidden, len(self.classes_), cached=True)

        def logits(training: bool) -> torch.Tensor:
            hidden = first(features, edges).relu()
            return second(functional.dropout(hidden, 0.5, training), edges)

        weights = [*first.parameters(), *second.parameters()]
        optimiser = torch.optim.Adam(weights, lr=0.01, weight_decay=5e-4)
        known, targets = torch.tensor(y >= 0), torch.tensor(classes)
        for _ in range(self.epochs):
            optimiser.zero_grad()
            functional.cross_entropy(logits(True)[known], targets).backward()
            optimiser.step()
        self.label_distributions_ = logits(False).softmax(1).detach().numpy()
        return self
