"""referee check PHOTO --card TEXT [--name NAME]"""

from argparse import ArgumentParser, Namespace

from api.cli.output import DONE, print_json, print_line, tell
from api.cli.progress import progress_display
from api.services.check.referee import Referee, load_photo
from api.services.check.wording import typo_warnings, verdict_json, verdict_lines
from api.services.learning.memory import HomeMemory
from api.settings import Settings
from api.translations import USER_ERRORS, explain, say
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from verifier.judge.judge import check_name


def add_arguments(parser: ArgumentParser, language: Language) -> None:
    parser.add_argument("photo", help=say("help.check.photo", language))
    parser.add_argument(
        "--card", required=True, metavar=say("help.value.text", language), help=say("help.check.card", language)
    )
    parser.add_argument("--name", metavar=say("help.value.name", language), help=say("help.check.name", language))


def run(arguments: Namespace, settings: Settings) -> int:
    language = settings.language
    try:
        traits = parse_traits(arguments.card)  # report bad input before the slow model loading
        check_name(arguments.name)
        picture = load_photo(arguments.photo)
        with progress_display(language) as progress:  # judging a card may load another network
            referee = Referee.open(settings, progress)
            memory = HomeMemory(settings, referee)
            seen = memory.recognise(referee.observe_picture(picture), language)
            verdict = referee.judge.decide(seen, arguments.card, language, arguments.name)
        for warning in typo_warnings([trait.text for trait in traits], referee.knowledge, language):
            tell(warning)
        if memory.problem:
            tell(explain(memory.problem, language))
        for failure in referee.networks.failures:
            tell(explain(failure, language))
    except USER_ERRORS as error:
        if arguments.json:
            print_json({"photo": arguments.photo, "error": explain(error, language)})
        raise
    if arguments.json:
        print_json({"photo": arguments.photo, **verdict_json(verdict, referee.knowledge, language)})
    else:
        for line in verdict_lines(verdict, referee.knowledge, language):
            print_line(line)
    return DONE
