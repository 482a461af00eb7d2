import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime

from retinue_core.bundle import NETWORK, probabilities_of
from retinue_imaging.fundus import equalised
from retinue_imaging.runtime import INPUT, open_network
from retinue_models import SHIPPED_BUNDLE
from retinue_models.diagnoser import adult_fundus
from tests.support.photographs import split_of


def test_threads_each_get_their_own_answer_and_it_is_near_fp32s(data):
    views = [equalised(adult_fundus(row["path"]), 384) for row in split_of(data / "resident", "train")[:8]]
    exact = onnxruntime.InferenceSession(SHIPPED_BUNDLE / NETWORK).run(["logits"], {INPUT: np.array(views)})[0]
    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(open_network(SHIPPED_BUNDLE / NETWORK, core_each=True), views))
    assert np.abs(probabilities_of(np.array([one[0] for one in outputs])) - probabilities_of(exact)).max() < 0.1


def test_the_runtime_never_loads_what_would_report_its_use():
    script = "import sys; from retinue_imaging import screening; screening._network(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert ("openvino" in loaded, "openvino_telemetry" in loaded) == (True, False)
