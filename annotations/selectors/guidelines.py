"""A campaign's guidelines, and the key by which reuse compares them."""

from annotations.db import digest
from annotations.models.campaigns import Campaign
from annotations.protocols import PROTOCOLS


def default_guidelines(campaign: Campaign) -> str:
    return (campaign.scheme and campaign.scheme.guidelines) or PROTOCOLS[campaign.protocol].guidelines


def shown_guidelines(campaign: Campaign) -> str:
    return campaign.guidelines or default_guidelines(campaign)


def guidelines_key(own_text: str) -> str:
    """The same for texts that differ only in white space. Campaigns with no text of their own share one."""
    return digest(*own_text.split())
