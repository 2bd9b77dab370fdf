"""referee review CLAIMS.csv"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from api.cli.output import complain, print_json, print_line, tell
from api.cli.progress import open_referee
from api.services.review.claim_review import review_claims
from api.services.review.claims import read_claims
from api.services.wording import typo_warnings, verdict_json, verdict_lines
from api.settings import Settings
from api.translations import explain
from engine.cards.traits import parse_traits
from engine.problem import Problem


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("claims", type=Path, metavar="CLAIMS.csv", help="a row per claim: photo, card")


def run(arguments: Namespace, settings: Settings) -> int:
    claims = read_claims(arguments.claims, settings.language)
    referee = open_referee(settings)
    traits = dict.fromkeys(trait.text for claim in claims if claim.path for trait in parse_traits(claim.card))
    for warning in typo_warnings(list(traits), referee.knowledge, settings.language):
        tell(warning)
    status = 0
    for answer in review_claims(claims, referee):
        claim, result = answer.claim, answer.result
        if isinstance(result, Problem):
            status = 1
            complain(result, settings.language)
            if arguments.json:
                print_json({"photo": claim.photo, "error": explain(result, settings.language)})
        elif arguments.json:
            print_json({"photo": claim.photo, **verdict_json(result, referee.knowledge, claim.language)})
        else:
            for line in (claim.photo, *verdict_lines(result, referee.knowledge, claim.language)):
                print_line(line)
    return status
