"""The exceptions, one for each of the library's error codes."""


class Error(Exception):
    """Bad input. A bad level is a verdict, never an error."""


class LegendError(Error, ValueError):
    """A legend that cannot be read, or that contradicts itself."""


class BatchError(Error, ValueError, TypeError):
    """Levels of a shape or type that cannot be judged."""


class OptionError(Error, ValueError):
    """An unknown or unsupported rule, an unknown back end, or a value out of range."""


class FileError(Error, OSError):
    """A file or text that cannot be read or understood."""


class BackendError(Error, RuntimeError):
    """A back end that this build or machine cannot run, or a failure of the device."""
