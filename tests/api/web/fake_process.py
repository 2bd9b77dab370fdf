"""`referee` as a real process, with the fake model: `python -m tests.api.web.fake_process serve ...`."""

import sys
import webbrowser

from api.cli.main import main
from api.services.check.referee import Referee
from api.web import server
from models.on_demand import OnDemand
from tests.api.web.fakes import FakeReferee

if __name__ == "__main__":
    Referee.open = lambda *_: FakeReferee()
    OnDemand.get = OnDemand.fetch = lambda *_, **__: None
    server.home_addresses = lambda: [server.LOOPBACK]
    webbrowser.open = print
    sys.exit(main())
