"""Files that ship with Lingoscope: parameters, samples, prompts and icons."""

from pathlib import Path

RESOURCES = Path(__file__).parent
