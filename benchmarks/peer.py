"""The peer: faster-whisper's `detect_language` on openai/whisper-base in int8.

It runs as a script under LINGOSCOPE_PEER_PYTHON (by default this interpreter), which needs the
`reference` extra but not Lingoscope: `python peer.py MODEL_FOLDER THREADS FILE...` prints a JSON line a file.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

PYTHON = os.environ.get("LINGOSCOPE_PEER_PYTHON") or sys.executable
_CHECKPOINT = "openai/whisper-base"


def available() -> bool:
    return (
        subprocess.run([PYTHON, "-c", "import faster_whisper"], capture_output=True, check=False).returncode
        == 0
    )


def command(work: Path, paths: Sequence[Path], threads: int) -> list[str]:
    """The peer's command line. Its model is converted into `work` first, if it is not there."""
    model = work / "peer-whisper-base-int8"
    if not (model / "tokenizer.json").exists():
        convert = [PYTHON, "-m", "ctranslate2.converters.transformers", "--model", _CHECKPOINT, "--force"]
        options = ["--output_dir", str(model), "--quantization", "int8", "--copy_files", "tokenizer.json"]
        subprocess.run(convert + options, check=True)
    return [PYTHON, "-P", __file__, str(model), str(threads), *map(str, paths)]


def probabilities(work: Path, paths: Sequence[Path], threads: int) -> list[dict[str, float]]:
    """The peer's probabilities for each file. They are kept in `work`, because they take long to make."""
    store = work / "peer-results.jsonl"
    store.touch()

    def stored() -> dict[str, dict[str, float]]:
        return dict(map(json.loads, store.read_text(encoding="utf-8").splitlines()))

    known = stored()
    if missing := [path for path in paths if str(path) not in known]:
        with store.open("a", encoding="utf-8") as output:
            subprocess.run(command(work, missing, threads), stdout=output, check=True)
        known = stored()
    return [known[str(path)] for path in paths]


def _detect(model_folder: str, threads: str, *paths: str) -> None:
    from faster_whisper import WhisperModel, decode_audio

    model = WhisperModel(model_folder, device="cpu", compute_type="int8", cpu_threads=int(threads))
    for path in paths:
        found = model.detect_language(decode_audio(path))[2]
        print(json.dumps([path, {"jv" if code == "jw" else code: p for code, p in found}]), flush=True)


if __name__ == "__main__":
    _detect(*sys.argv[1:])
