"""One's own account, tokens and teams."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import GenericViewSet, ReadOnlyModelViewSet

from leaderboard.api.base import user_of, valid
from leaderboard.domain.people import accounts, leaving, teams
from leaderboard.models import ApiToken, Team
from leaderboard.transfers import absolute


class AccountSerializer(serializers.Serializer[Any]):
    username = serializers.CharField()
    email = serializers.CharField()


class PasswordSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(trim_whitespace=False)


class NameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class MemberSerializer(serializers.Serializer[Any]):
    username = serializers.CharField()


class InvitationSerializer(serializers.Serializer[Any]):
    invitation = serializers.CharField(help_text="The link, or its last part.")


class TokenSerializer(NameSerializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    last_used_at = serializers.DateTimeField(allow_null=True, help_text="To within an hour.")


class NewTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="Shown this once.")

    def get_token(self, record: ApiToken) -> str:
        return str(self.context["token"])


class TeamSerializer(NameSerializer):
    id = serializers.IntegerField()
    personal = serializers.SerializerMethodField()
    members = serializers.SerializerMethodField()
    invitation = serializers.SerializerMethodField(help_text="Whoever has this link can join.")

    def get_personal(self, team: Team) -> bool:
        return team.personal_to_id is not None

    def get_members(self, team: Team) -> list[str]:
        return [member.username for member in teams.members(team)]

    def get_invitation(self, team: Team) -> str:
        link = reverse("invitation", args=[team.invitation])
        return absolute(self.context["request"], link)


class AccountView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """Whose token this is."""
        return Response(AccountSerializer(user_of(request)).data)


class AccountDeletionView(APIView):
    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Delete your account, and the submissions of teams that have no other member."""
        password = valid(PasswordSerializer, request).validated_data["password"]
        leaving.delete_account(user=user_of(request), password=password)
        return Response(status=204)


@extend_schema_view(destroy=extend_schema(description="Revoke a token."))
class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, GenericViewSet[ApiToken]):
    """Your API tokens."""

    permission_classes = [IsAuthenticated]
    queryset = ApiToken.objects.none()  # Tells the schema the type of an id
    serializer_class = TokenSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[ApiToken]:
        return user_of(self.request).tokens.order_by("pk")

    @extend_schema(request=NameSerializer, responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        """Make a token."""
        token = accounts.issue_token(user=user_of(request), name=_name(request))
        reply = NewTokenSerializer(accounts.record_of(token), context={"token": token})
        return Response(reply.data, 201, headers={"Cache-Control": "no-store"})


@extend_schema_view(retrieve=extend_schema(description="One of your teams."))
class TeamViewSet(ReadOnlyModelViewSet[Team]):
    """Your teams."""

    permission_classes = [IsAuthenticated]
    queryset = Team.objects.none()
    serializer_class = TeamSerializer
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Team]:
        return teams.of_user(user_of(self.request))

    @extend_schema(request=NameSerializer, responses={201: TeamSerializer})
    def create(self, request: Request) -> Response:
        """Start a team."""
        return self._show(teams.create(by=user_of(request), name=_name(request)), 201)

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Rename a team."""
        team = self.get_object()
        teams.rename(by=user_of(request), team=team, name=_name(request))
        return self._show(team)

    @extend_schema(request=InvitationSerializer)
    @action(["post"], detail=False)
    def join(self, request: Request) -> Response:
        """Accept an invitation."""
        link = valid(InvitationSerializer, request).validated_data["invitation"]
        invitation = link.rstrip("/").rpartition("/")[2]
        return self._show(teams.join(by=user_of(request), invitation=invitation))

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def invitation(self, request: Request, pk: int) -> Response:
        """Make a new invitation link. The old one stops working."""
        team = self.get_object()
        teams.renew_invitation(by=user_of(request), team=team)
        return self._show(team)

    @extend_schema(request=MemberSerializer, responses={204: None})
    @action(["post"], detail=True)
    def remove(self, request: Request, pk: int) -> Response:
        """Leave a team, or remove a member who joined after you."""
        team, name = self.get_object(), valid(MemberSerializer, request).validated_data["username"]
        member = get_object_or_404(team.members, username=name)
        teams.remove_member(by=user_of(request), team=team, member=member)
        return Response(status=204)

    def _show(self, team: Team, status: int = 200) -> Response:
        return Response(self.get_serializer(team).data, status)


def _name(request: Request) -> str:
    return str(valid(NameSerializer, request).validated_data["name"])
