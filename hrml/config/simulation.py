"""The keys of a config for `hrml simulate`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from hrml.config.roles import Keys, as_list
from hrml.config.schema import Seed

Size = Annotated[int, Field(ge=3, le=3000, multiple_of=3)]
Count = Annotated[int, Field(gt=0, le=10_000)]
Learner = Literal["csa", "es"]


class SimulationConfig(Keys):
    """The defaults are the paper's sweep."""

    neurons: Annotated[list[Size], BeforeValidator(as_list), Field(min_length=1)] = [
        *range(9, 73, 9)
    ]
    learners: Annotated[list[Learner], BeforeValidator(as_list), Field(min_length=1)] = [
        "csa",
        "es",
    ]
    combinations: Count = 100
    trials: Count = 100
    max_iterations: Annotated[int, Field(gt=0)] = 10_000
    seed: Seed = 0

    @model_validator(mode="before")
    @classmethod
    def _not_an_experiment(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and "dataset" in keys:
            raise ValueError(
                "a config with a 'dataset' is for 'hrml train'; the simulation makes its own "
                "formulas, as in 'hrml simulate simulate'"
            )
        return keys
