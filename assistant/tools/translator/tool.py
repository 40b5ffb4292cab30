"""The tool itself: which model translates, from what, and how far it has got."""

from assistant.tools.base import ToolContext, ToolError, ToolResult
from assistant.tools.languages import LANGUAGES, Guess, guess_language, language_name
from assistant.tools.translator.chat import ChatTranslation
from assistant.tools.translator.layout import Layout
from assistant.tools.translator.m2m100 import M2M100Translation
from assistant.tools.translator.mentions import find_mentions
from assistant.tools.translator.request import read_request
from assistant.writer import Writer
from models.catalog import M2M100, TRANSLATE_EXTRA
from models.folders import size_text

Translation = ChatTranslation | M2M100Translation


class Translator:
    def __init__(self, writer: Writer) -> None:
        self._chat = ChatTranslation(writer)
        self._m2m100: M2M100Translation | None = None

    def __call__(self, call_input: str, context: ToolContext) -> ToolResult:
        request = read_request(call_input, context.question, context.last_reply)
        return self._translate(request.text, request.target, context, hint=request.source)

    def has_work(self, call_input: str, context: ToolContext) -> bool:
        """False for a call that nobody asked for: English into English, or into a language that was never named."""
        if find_mentions(context.question).codes:
            return True
        try:
            request = read_request(call_input, context.question, context.last_reply)
        except ToolError:
            return False
        if request.target != "en":
            return bool(context.last_reply)
        return guess_language(request.text).language != "en"

    def translate(self, text: str, target: str, context: ToolContext, source: str | None = None) -> ToolResult:
        return self._translate(text, target, context, known=source)

    def can_translate(self, source: str, target: str) -> bool:
        return source == target or self._model().supports(source, target)

    @property
    def model_name(self) -> str:
        return self._model().name

    def _model(self) -> Translation:
        """Looked up each time, since the user may download or remove M2M100 while the app runs."""
        self._m2m100 = (self._m2m100 or M2M100Translation()) if M2M100.installed and M2M100.runnable else None
        return self._m2m100 or self._chat

    def _translate(
        self, text: str, target: str, context: ToolContext, *, known: str | None = None, hint: str | None = None
    ) -> ToolResult:
        context.check_stop()
        model, layout = self._model(), Layout(text)
        if not layout.sentences:
            return ToolResult(text, "Left as it is: it has no words to translate.")
        source = Guess(known, sure=True) if known else _source(" ".join(layout.sentences), target, hint)
        if source.language == target:
            return ToolResult(text, f"Left as it is: it is already in {language_name(target)}.")
        if not model.supports(source.language, target):
            raise ToolError(_cannot(source, target))
        translations: dict[str, str] = {}
        total = len(set(layout.sentences))

        def translate_sentence(sentence: str) -> str:
            if sentence not in translations:
                count = f" ({min(len(translations) + 1, total)} of {total} sentences)" if total > 1 else ""
                context.report(f"Translating into {language_name(target)}{count}")
                translations[sentence] = model.translate(sentence, source.language, target, context.stop)
                context.check_stop()
                if not translations[sentence]:
                    raise ToolError(f"{model.name} gave no translation for: {sentence[:80]}")
            return translations[sentence]

        translation = layout.rebuild(translate_sentence, space="" if target in ("zh", "ja") else " ")
        # The chat model is not told the source, so a doubtful guess played no part.
        named = source if source.sure or model is not self._chat else None
        return ToolResult(translation, f"Translated {_direction(named, target)} by {model.name}.")


def _source(text: str, target: str, hint: str | None) -> Guess:
    """Where the letters leave doubt, a text is in the language named for it, or one that is usually translated."""
    if hint and hint != target:
        guess = guess_language(text, [hint])
        if guess.language == hint or hint not in LANGUAGES:
            return Guess(hint, sure=True)
    return guess_language(text, ["en"] if target != "en" else ["fr", "de", "es", "it", "pt"])


def _direction(source: Guess | None, target: str) -> str:
    return (f"from {language_name(source.language)} " if source else "") + f"into {language_name(target)}"


def _cannot(source: Guess, target: str) -> str:
    for language in (target, source.language):
        if language not in LANGUAGES:
            return f"No translation model here knows {language_name(language)}."
    steps = [] if M2M100.runnable else [f"install {TRANSLATE_EXTRA}"]
    if not M2M100.installed:
        size = size_text(M2M100.download_bytes)
        steps.append(f"download it in Settings or with `footnote models download {M2M100.name}` ({size})")
    direction = _direction(source if source.sure or target == "en" else None, target)
    return f"Translating {direction} needs the {M2M100.title} model. To get it, {', then '.join(steps)}."
