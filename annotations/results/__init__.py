"""Reads judgements, and writes nothing but stored reports."""
