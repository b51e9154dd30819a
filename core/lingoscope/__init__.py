"""Lingoscope's engine and Python API.

>>> import lingoscope
>>> lingoscope.identify("call.wav").language  # doctest: +SKIP
'es'
"""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that commands and the window start without numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
