"""The sample project that `evalplatform demo` serves."""
