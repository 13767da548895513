"""How Python becomes machine code: the project's one compile policy."""

from rcss_env.jit.decorators import Kernel, compiled, inlined, kernel, shared
from rcss_env.jit.records import Array, Record, Within

__all__ = ["Array", "Kernel", "Record", "Within", "compiled", "inlined", "kernel", "shared"]
