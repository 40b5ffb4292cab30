"""What the chat model learns from: plain texts and conversations, with their calls written in."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, model_validator

from assistant.prompt import opening_turns
from assistant.writer import Role

EXAMPLES_FILE = "examples.jsonl"  # in the folder of each stage that `finetune` needs


class ChatTurn(BaseModel):
    role: Role
    content: str


class Example(BaseModel):
    """The loss covers a text whole, and a conversation's replies. Without a system turn it gets the app's."""

    text: str = ""
    messages: list[ChatTurn] = []
    only_last: bool = False  # the earlier replies are there to be read, not learnt
    rehearsed: bool = False  # the base model's own: its probabilities are learnt, in place of the words
    source: str = ""  # for the card's counts
    filtered: list[tuple[str, str]] = []  # the tool and origin of each call that passed the loss filter
    sampled_without_gain: list[str] = []  # the tool of each call of the model's own that is right, but did not pass

    @model_validator(mode="before")
    @classmethod
    def _from_question_and_answer(cls, fields: dict) -> dict:
        if not fields.get("messages") and not fields.get("text") and {"question", "answer"} <= fields.keys():
            answer = fields["answer"]
            if isinstance(answer, list) and answer:  # of several right answers
                answer = answer[0]
            if isinstance(answer, int | float):
                answer = str(answer).removesuffix(".0")
            turns = [{"role": "user", "content": fields["question"]}, {"role": "assistant", "content": answer}]
            return fields | {"messages": turns}
        return fields

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.messages and not any(turn.role == "assistant" for turn in self.messages):
            raise ValueError("messages holds no assistant turn")
        if not self.messages and "text" not in self.model_fields_set:
            raise ValueError("give text, or messages, or question and answer")
        return self

    @classmethod
    def from_turns(cls, turns: Sequence[tuple[Role, str]], source: str) -> Self:
        return cls(messages=[ChatTurn(role=role, content=content) for role, content in turns], source=source)

    @property
    def turns(self) -> list[tuple[Role, str]]:
        return [(turn.role, turn.content) for turn in self.messages]

    @property
    def learnt(self) -> list[str]:
        replies = [turn.content for turn in self.messages if turn.role == "assistant"]
        return (replies[-1:] if self.only_last else replies) or [self.text]


def with_system_turn(turns: Sequence[tuple[Role, str]]) -> list[tuple[Role, str]]:
    """A conversation as the app opens it for a trained model."""
    return list(turns) if turns[0][0] == "system" else [*opening_turns((), "", few_shot=False), *turns]
