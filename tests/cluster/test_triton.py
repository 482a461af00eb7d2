"""The GPU's side, as far as it can be tried with none."""

from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig, ModelInstanceGroup

from retinue_core.bundle import NETWORK
from retinue_inference.network import OUTPUTS
from retinue_inference.triton import served_as
from retinue_models import SHIPPED_BUNDLE
from tests.support.photographs import photograph
from tests.support.processes import retinue


def test_the_gpu_repository_is_valid_to_tritons_own_schema(tmp_path):
    retinue("triton-repository", tmp_path / "models", "--profile", "gpu", "--data-dir", tmp_path)
    found = {
        file.parent.name: text_format.Parse(file.read_text(), ModelConfig())
        for file in tmp_path.glob("models/*/config.pbtxt")
    }
    assert set(found) == {"fundus", "signs", "landmarks"}
    for one in found.values():
        assert (one.backend, one.instance_group[0].kind, one.HasField("dynamic_batching")) == (
            "onnxruntime",
            ModelInstanceGroup.KIND_GPU,
            True,
        )
    assert [output.name for output in found["fundus"].output] == OUTPUTS
    network = SHIPPED_BUNDLE / NETWORK
    assert tmp_path.joinpath("models", *served_as(network), "model.onnx").read_bytes() == network.read_bytes()


def test_a_silent_fall_back_from_cuda_is_refused_with_the_cure(tmp_path):
    (tmp_path / "eye.jpg").write_bytes(photograph())
    for command in (["diagnose", "eye.jpg"], ["serve", "--port", 0, "--data-dir", "data"]):
        refused = retinue(*command, check=False, cwd=tmp_path, environment={"RETINUE_DEVICE": "cuda"})
        assert (refused.returncode, "onnxruntime-gpu" in refused.stderr) == (1, True)
