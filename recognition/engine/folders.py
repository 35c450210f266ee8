"""The files of a model's folder. This loads nothing, so the web process can use it."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("shipped")
ANY_SCRIPT = SHIPPED / "any-script"
DETECTOR_FILE, EMBEDDER_FILE, TABLE_FILE = "detector.onnx", "embedder.onnx", "signs.npz"
SOURCE_FILE = "source.txt"  # Holds "photo" in a model for photographs.
SEEN_FILE = "pages-seen.json"
# In a model that names signs by their masks.
SAM_ENCODER_FILE, SAM_DECODER_FILE, MASKS_FILE = "sam-encoder.onnx", "sam-decoder.onnx", "masks.json"
FACSIMILE = "facsimile"


def shipped_folder(source: str) -> Path:
    return SHIPPED if source == FACSIMILE else SHIPPED / source


def source_of(folder: Path) -> str:
    path = folder / SOURCE_FILE
    return path.read_text(encoding="utf-8").strip() if path.exists() else FACSIMILE
