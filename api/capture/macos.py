"""Camera permission and hot-plug handling on macOS. On other systems, these functions do nothing."""

import sys
import threading

from api.capture.source import CaptureError

_NOT_ASKED_YET, _AUTHORIZED = 0, 3  # AVAuthorizationStatus


def ask_for_cameras() -> None:
    """Asks for camera permission and waits for the answer. OpenCV would give up while the prompt is showing."""
    if sys.platform == "darwin":
        from AVFoundation import AVCaptureDevice, AVMediaTypeVideo

        if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo) == _NOT_ASKED_YET:
            answered = threading.Event()
            AVCaptureDevice.requestAccessForMediaType_completionHandler_(AVMediaTypeVideo, lambda _: answered.set())
            answered.wait()
        if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo) != _AUTHORIZED:
            raise CaptureError("camera_refused")


def notice_plugged_cameras() -> None:
    """Refreshes the list of cameras. Call it regularly from the main thread, whose run loop does the update."""
    if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
        from AVFoundation import NSDate, NSRunLoop

        NSRunLoop.currentRunLoop().runUntilDate_(NSDate.date())
