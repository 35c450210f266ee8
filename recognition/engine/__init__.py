"""Image in, regions and signs out. NumPy, OpenCV and ONNX Runtime; no Django and no torch."""
