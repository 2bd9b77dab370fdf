"""What can be told from the page's files, including the branches that no game in a browser takes."""

import re
from pathlib import Path

import api.web
from api.translations import catalogue

PAGE = Path(api.web.__file__).with_name("page")
SCRIPTS = {path: path.read_text(encoding="utf-8") for path in PAGE.rglob("*.js")}


def test_every_sentence_that_the_page_asks_for_exists():
    asked = set()
    for script in SCRIPTS.values():
        for call, arguments in re.findall(r"\b(t|counted)\(([^,()`]*)", script):
            keys = re.findall(r'"([a-z_]+\.[a-z0-9_]+)"', arguments)
            asked |= {key + form for key in keys for form in (("_one", "_other") if call == "counted" else ("",))}
    assert len(asked) > 200
    for language in ("en", "fr"):
        assert {key for key in asked if not catalogue(language).get(key)} == set()


def test_every_import_names_something_that_is_exported():
    """With no build step, nothing else would tell before a player opens that screen."""
    for path, script in SCRIPTS.items():
        for names, module in re.findall(r'import \{([^}]*)\} from "([^"]+)"', script):
            source = SCRIPTS[(path.parent / module).resolve()]
            for name in re.findall(r"(\w+)(?: as \w+)?", names):
                assert re.search(rf"export (async )?\w+ (\[[\w, ]*)?\b{name}\b", source), f"{path.name}: {name}"


def test_no_script_turns_text_into_markup():
    markup = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|\beval\(|new Function")
    assert [path.name for path, script in SCRIPTS.items() if markup.search(script)] == []


def test_nothing_comes_from_the_internet():
    files = (path for path in PAGE.rglob("*") if path.suffix in (".js", ".css", ".html", ".svg"))
    hosts = {host for path in files for host in re.findall(r"https?://([\w.-]+)", path.read_text(encoding="utf-8"))}
    assert hosts == {"www.w3.org"}  # SVG's namespace, which is a name and is never fetched
