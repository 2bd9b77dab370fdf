"""Is the object's name spelt, or does it sound, as the card asks?"""

from engine.cards.words import Language, fold
from verifier.judge.evidence import Evidence
from verifier.judge.kinds import calculated, suffix
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.sizes import Answer
from verifier.knowledge.spelling import Aspect, Spelling
from verifier.observe.observation import Observation

_COUNTED = (Aspect.LETTERS, Aspect.SYLLABLES, Aspect.WORDS)


class Spellings:
    def __init__(self, knowledge: Knowledge) -> None:
        self._lexicon, self._gender = knowledge.lexicon, knowledge.gender

    def evidence(self, seen: Observation, asked: Spelling, language: Language) -> Evidence:
        def explain(thing: Thing, answer: Answer) -> Reason:
            name = self._deciding_name(thing, asked, language)[0]
            if answer is None and self.holds_of(name, asked, language):
                return Reason("letter_arguable", {"thing": thing.id, "name": name})
            return Reason("it_is", {"thing": thing.id}, (self.reason(name, asked, language),))

        return calculated(seen, self._lexicon, lambda thing: self._deciding_name(thing, asked, language)[1], explain)

    def holds_of(self, name: str, asked: Spelling, language: Language) -> Answer:
        return asked.holds_of(name, language, self._gender)

    def reason(self, name: str, asked: Spelling, language: Language) -> Reason:
        """A reason that states the fact about the name, whether or not it is what the card wants."""
        answer, aspect, values = self.holds_of(name, asked, language), asked.aspect, {"word": name}
        if answer is None:
            return Reason("spelling_syllables_unsure" if aspect is Aspect.SYLLABLES else "spelling_unsure", values)
        if aspect is Aspect.GENDER:
            return Reason(f"spelling_{self._gender(name)}", values)
        if aspect is Aspect.RHYME:
            return Reason(f"spelling_rhyme_{suffix(answer)}", {**values, "text": asked.wanted})
        if asked.by_ear:
            return Reason(f"spelling_sound_{aspect}_{suffix(answer)}", {**values, "text": asked.wanted})
        is_class, letters = asked.is_class, fold(name).replace(" ", "").upper()
        if aspect in (Aspect.START, Aspect.END):
            length = 1 if is_class else len(asked.wanted)
            values["letters"] = letters[:length] if aspect is Aspect.START else letters[-length:]
            if answer or is_class:
                return Reason(f"spelling_{aspect}", values)
            return Reason(f"spelling_{aspect}_no", {**values, "letter": asked.wanted.upper()})
        count = asked.count_in(name, language)
        if aspect in _COUNTED or (aspect is Aspect.CONTENT and is_class):
            unit = aspect if aspect in _COUNTED else f"{asked.wanted}s"
            return Reason(f"spelling_{unit}{'_one' if count == 1 else ''}", {**values, "count": str(count)})
        if aspect is Aspect.CONTENT:
            values |= {"letter": asked.wanted.upper(), "count": str(count)}
            return Reason(f"spelling_content_{('no', 'one', 'many')[min(count, 2)]}", values)
        if aspect in (Aspect.PLACE, Aspect.SAME_ENDS) or (aspect is Aspect.DOUBLE and asked.wanted and not answer):
            return Reason("spelling_written", {**values, "letters": "-".join(letters)})
        return Reason(f"spelling_{aspect}_{suffix(answer)}", values)

    def _deciding_name(self, thing: Thing, asked: Spelling, language: Language) -> tuple[str, Answer]:
        """The everyday name decides. A synonym can give a yes for how the name starts, and otherwise only a doubt."""
        everyday, *others = thing.names[language]
        answer = self.holds_of(everyday, asked, language)
        if answer is False:
            starts = asked.aspect is Aspect.START
            # Nobody means "cuillère à soupe" when asked how "cuillère" ends.
            for name in (name for name in others if starts or len(fold(name).split()) == 1):
                if self.holds_of(name, asked, language):
                    return name, True if starts else None
        return everyday, answer
