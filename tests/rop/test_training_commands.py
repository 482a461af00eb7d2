"""A few steps of each, chained as a hospital would. `benchmarks/rop_training.py` shows that they learn."""

import json
import re
import shutil
from importlib.util import find_spec

from retinue_imaging.rop.landmarks import LANDMARKS_NETWORK
from retinue_models.datasets.infant_set import read_infant_views
from tests.support.infants import infants, ridges_as_coco, with_a_ridge
from tests.support.needs import need
from tests.support.processes import retinue


def test_each_commands_output_feeds_the_next(data, tmp_path):
    need(find_spec("torch"), "the train extra: make train-extra")
    rows = infants(data)[::9]
    for folder in ("images", "disc", "vessels", "ridge"):
        shutil.copytree(data / "infant" / folder, tmp_path / folder)
    lines = [",".join(row[name] for name in ("file", "split", "group", "camera", "label")) for row in rows]
    (tmp_path / "labels.csv").write_text("\n".join(["file,split,group,camera,label", *lines]))
    for row in rows:
        (tmp_path / row["camera"]).mkdir(exist_ok=True)
        (tmp_path / row["camera"] / row["path"].name).symlink_to(row["path"])
    coco = ridges_as_coco(read_infant_views(tmp_path, "train")[::3], tmp_path)

    def train(*arguments):
        return retinue("rop", "train", *arguments, cwd=tmp_path).stdout

    after, before = map(
        float, re.findall(r"\d+\.\d", train("camera", "neo", "retcam", "--out", "camera.onnx", "--steps", 30))
    )
    assert after < before
    train("registration", "neo", "--out", "backbone.pt", "--steps", 2)
    train(
        "stages", coco, "--out", "stager.onnx", "--steps", 2, "--backbone", "backbone.pt", "--adapted-by", "camera.onnx"
    )
    assert "Dice on unseen" in train(
        "landmarks", ".", "--out", "landmarks.onnx", "--steps", 2, "--from", LANDMARKS_NETWORK
    )
    assessed = retinue("rop", "assess", with_a_ridge(data)[0], "--stager", tmp_path / "stager.onnx", "--json")
    assert json.loads(assessed.stdout)["lesions"]
