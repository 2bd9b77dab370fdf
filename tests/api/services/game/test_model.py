import pytest

from api.services.common.errors import Busy, NotReady
from api.services.worker import MOST_WAITING


def test_waiting_requests_are_bounded_and_answered_when_the_app_stops(app):
    waiting = [app.model.submit(lambda tools: None) for _ in range(MOST_WAITING)]
    with pytest.raises(Busy):
        app.model.submit(lambda tools: None)
    app.model.close()
    assert all(isinstance(future.exception(0), NotReady) for future in waiting)
