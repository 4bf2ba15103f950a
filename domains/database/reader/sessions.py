"""Loads the trained graphs. The runtime takes longer to optimise one than all else does, so the result is cached."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf

from assistant import onnx_session
from domains.database.cache_files import read_cache, write_cache
from kb.query.store import stamp_of

_LEVELS = onnxruntime.GraphOptimizationLevel


class _Optimised(msgspec.Struct):
    stamp: str
    graph: bytes


def session_of(graph: Path, cache_folder: Path | None) -> Any:
    if cache_folder:
        cache, stamp = cache_folder / graph.stem, f"{onnxruntime.__version__} {stamp_of(graph)}"
        if (cached := read_cache(cache, _Optimised)) and cached.stamp == stamp:
            return onnx_session(cached.graph, graph_optimization_level=_LEVELS.ORT_DISABLE_ALL)
        with suppress(OSError, Fail, InvalidProtobuf), TemporaryDirectory() as folder:  # the disk may be full
            optimised = Path(folder, graph.name)
            level = _LEVELS.ORT_ENABLE_EXTENDED  # the highest that suits any processor
            made = onnx_session(
                graph.read_bytes(), graph_optimization_level=level, optimized_model_filepath=str(optimised)
            )
            write_cache(cache, _Optimised(stamp, optimised.read_bytes()))
            return made
    return onnx_session(graph.read_bytes())
