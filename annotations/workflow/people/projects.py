from django.db import transaction

from annotations.models.people import MemberRole, Membership, Project, User


@transaction.atomic
def create_project(name: str, *, by: User) -> Project:
    project = Project.objects.create(name=name)
    Membership.objects.create(project=project, user=by, role=MemberRole.MANAGER)
    return project
