"""The choices that hold for every estimate on a screen or page."""

from dataclasses import dataclass
from typing import Any

from unseen import estimators


@dataclass(frozen=True)
class Settings:
    """See `summarize` for each."""

    method: str | None = None
    population_size: int | None = None
    confidence_level: float = 0.95

    def method_for(self, function: str) -> str | None:
        """Return `method` if this estimator has it: jackknife1, say, gives richness alone.

        A name that no estimator lists goes to all, to be used or refused there.
        """
        name = estimators.usual_spelling(self.method)
        takers = [taker for taker, names in estimators.METHODS.items() if name in names]
        return self.method if function in takers or not takers else None

    def estimate(self, function: str, sample: Any, *arguments: Any, **options: Any) -> Any:
        """Call the estimator of this name with these settings."""
        return getattr(estimators, function)(
            sample,
            *arguments,
            method=self.method_for(function),
            population_size=self.population_size,
            confidence_level=self.confidence_level,
            **options,
        )
