"""Opens SigLIP on the fastest back end that gives correct results on this processor."""

from models.agreement import integer_variants, open_checked
from models.encoder import Encoder, Progress
from models.errors import ConversionFailed, ModelError
from models.network import Role
from models.openvino_encoder import OpenVinoEncoder, siglip_network
from models.prepared import PreparedFolder
from models.record import ModelRecord
from models.runtime import has_torch


def open_encoder(
    record: ModelRecord, folder: PreparedFolder, backend: str, threads: int | None, progress: Progress
) -> Encoder:
    """`backend` is auto, int8, openvino (float32) or torch. Only auto falls back, and to torch only if installed."""
    if backend != "torch":
        try:
            return open_checked(
                siglip_network(record, folder, Role.MODEL),
                integer_variants("calibration", backend=backend),
                lambda variant: OpenVinoEncoder(record, folder, variant, threads),
                OpenVinoEncoder.agreement,
                progress,
                record.min_agreement,
            )
        except ModelError as error:
            if backend != "auto" or not _is_openvino_failure(error) or not has_torch():
                raise
        progress("fallback", 0)
    if not has_torch():
        raise ModelError("torch_missing")
    from models.torch_encoder import TorchEncoder

    return TorchEncoder(record, folder.downloads, threads, progress)


def _is_openvino_failure(error: ModelError) -> bool:
    return isinstance(error, ConversionFailed) or error.code in ("model_unfaithful", "model_failed")
