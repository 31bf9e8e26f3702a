"""What each REST route does. A handler returns the response's JSON, or None for 204."""

import time
from copy import copy

from tests.support.loopback import payloads
from tests.support.loopback.http import Refusal
from tests.support.loopback.world import Permission, User

_MESSAGE = "/channels/{channel}/messages/{message}"
_WEBHOOK = "/webhooks/{application}/{token}"
#: By the name of the handler, which is also how faults, limits and the record know a route.
ROUTES = {
    "me": ("GET", "/users/@me"),
    "application": ("GET", "/{prefix:(?:oauth2/)?}applications/@me"),
    "edit_application": ("PATCH", "/applications/@me"),
    "address": ("GET", "/gateway"),
    "gateway": ("GET", "/gateway/bot"),
    "my_guilds": ("GET", "/users/@me/guilds"),
    "commands": ("GET", "/applications/{application}/commands"),
    "sync": ("PUT", "/applications/{application}/commands"),
    "guild_commands": ("GET", "/applications/{application}/guilds/{guild}/commands"),
    "guild_sync": ("PUT", "/applications/{application}/guilds/{guild}/commands"),
    "add_role": ("PUT", "/guilds/{guild}/members/{user}/roles/{role}"),
    "remove_role": ("DELETE", "/guilds/{guild}/members/{user}/roles/{role}"),
    "open_dm": ("POST", "/users/@me/channels"),
    "get_member": ("GET", "/guilds/{guild}/members/{user}"),
    "get_channel": ("GET", "/channels/{channel}"),
    "history": ("GET", "/channels/{channel}/messages"),
    "create_message": ("POST", "/channels/{channel}/messages"),
    "get_message": ("GET", _MESSAGE),
    "edit_message": ("PATCH", _MESSAGE),
    "delete_message": ("DELETE", _MESSAGE),
    "add_reaction": ("PUT", _MESSAGE + "/reactions/{emoji}/@me"),
    "remove_reaction": ("DELETE", _MESSAGE + "/reactions/{emoji}/@me"),
    "callback": ("POST", "/interactions/{interaction}/{token}/callback"),
    "followup": ("POST", _WEBHOOK),
    "get_response": ("GET", _WEBHOOK + "/messages/{message}"),
    "edit_response": ("PATCH", _WEBHOOK + "/messages/{message}"),
    "delete_response": ("DELETE", _WEBHOOK + "/messages/{message}"),
}
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, MODAL = 4, 5, 6, 7, 9
#: Seconds: to acknowledge an interaction, to use its token, and for which a nonce is remembered.
FIRST_RESPONSE, TOKEN_LIFE, NONCE_LIFE = 3, 900, 120
#: The flags that an application can set: the limited Presence, Members and Message Content intents.
_LIMITED_INTENTS = 1 << 13 | 1 << 15 | payloads.MESSAGE_CONTENT_LIMITED


class Rest:
    def __init__(self, world, gateway):
        self._world, self._gateway = world, gateway
        self.nonces = {}

    def me(self, call):
        return payloads.user(self._world.bot)

    def application(self, call):
        return payloads.application(self._world)

    def edit_application(self, call):
        """Each field that is sent replaces the whole of the old one."""
        world, body = self._world, call.body
        assert set(body) <= {"flags", "install_params", "integration_types_config"}, body
        types = body.get("integration_types_config", world.install_types)
        links = [body.get("install_params")]
        links += [each.get("oauth2_install_params") for each in types.values()]
        if any(not isinstance(link["permissions"], str) for link in links if link):
            raise _invalid("permissions must be a string")
        if "install_params" in body and not world.public:
            raise _invalid("a private application cannot have a default authorization link")
        if "flags" in body:
            if world.verified or body["flags"] & ~_LIMITED_INTENTS:
                raise _invalid("these flags cannot be set")
            flags = world.other_flags & ~_LIMITED_INTENTS | body["flags"]
            world.message_content = bool(flags & payloads.MESSAGE_CONTENT_LIMITED)
            world.other_flags = flags & ~payloads.MESSAGE_CONTENT_LIMITED
        world.install_types = types
        world.install_params = body.get("install_params", world.install_params)
        return payloads.application(world)

    def address(self, call):
        return {"url": self._gateway.url}

    def gateway(self, call):
        starts = {
            "total": 1000,
            "remaining": self._world.starts_left,
            "reset_after": round(self._world.starts_reset_after * 1000),
            "max_concurrency": 1,
        }
        shards = self._gateway.recommended_shards
        return {"url": self._gateway.url, "shards": shards, "session_start_limit": starts}

    def get_member(self, call):
        """Nobody ever leaves a server here."""
        id_ = int(call.params["user"])
        user = self._world.users.get(id_) or User(id_, "member")
        return payloads.membership(user) | {"user": payloads.user(user)}

    def my_guilds(self, call):
        later = [
            g
            for id, g in sorted(self._world.guilds.items())
            if id > int(call.params.get("after", 0))
        ]
        page = later[: int(call.params["limit"])]
        return [
            {"id": str(g.id), "name": g.name, "permissions": str(g.granted.value)} for g in page
        ]

    def commands(self, call):
        """As Discord gives them back, which is not quite as they were sent."""
        translated = call.params.get("with_localizations") == "true"
        return [
            _as_stored(c, translated) for c in self._world.commands.get(self._guild_of(call), [])
        ]

    def _guild_of(self, call):
        guild = int(call.params["guild"]) if "guild" in call.params else None
        if guild and guild not in self._world.guilds:
            raise Refusal(403, 50001, "Missing Access")
        return guild

    def sync(self, call):
        if not self._world.user_install and any(
            1 in (c.get("integration_types") or ()) for c in call.body
        ):
            raise _invalid("the application does not support that integration type")
        owner = {"application_id": str(self._world.bot.id), "guild_id": call.params.get("guild")}
        synced = [command | owner | {"id": str(self._world.snowflake())} for command in call.body]
        self._world.commands[self._guild_of(call)] = synced
        return synced

    guild_commands, guild_sync = commands, sync

    def add_role(self, call):
        """Who holds a role is not kept: see the calls."""
        self._guild_of(call)

    remove_role = add_role

    # Channels

    def open_dm(self, call):
        user = self._world.users[int(call.body["recipient_id"])]
        return payloads.channel(self._world, self._world.direct_channel(user))

    def get_channel(self, call):
        return payloads.channel(self._world, self._channel(call))

    def history(self, call):
        """Newest first. With `after`, the page is the messages just after it."""
        channel, limit = self._channel(call), int(call.params.get("limit", 50))
        if not 1 <= limit <= 100:
            raise _invalid("limit must be from 1 to 100")
        if channel.voice and Permission.CONNECT in channel.denied:
            raise Refusal(403, 50001, "Missing Access")
        if Permission.READ_HISTORY in channel.denied:
            return []
        after, before = int(call.params.get("after", 0)), int(call.params.get("before", 2**64))
        ids = sorted(m.id for m in channel.messages.values() if not m.private)
        ids = [id for id in ids if after < id < before]
        page = ids[:limit] if "after" in call.params else ids[-limit:]
        return [self._shown(channel.messages[id]) for id in reversed(page)]

    def create_message(self, call):
        reference = call.body.get("message_reference") or {}
        needed = Permission.SEND_MESSAGES
        needed |= Permission.ATTACH_FILES * bool(call.files)
        needed |= Permission.READ_HISTORY * bool(reference)
        channel, nonce = self._channel(call, needed), call.body.get("nonce")
        if len(str(nonce)) > 25:
            raise _invalid("nonce must be 25 or fewer in length")
        earlier = self.nonces.get(nonce) if call.body.get("enforce_nonce") else None
        if earlier and time.time() < earlier.sent_at + NONCE_LIFE:
            return self._shown(earlier)
        reply_to = int(reference.get("message_id", 0))
        if reply_to not in channel.messages:
            if reference and reference.get("fail_if_not_exists", True):
                raise _invalid("unknown message in message_reference")
            reply_to = None
        message = self.nonces[nonce] = self._post(channel, call.body, call.files, reply_to)
        return self._shown(message)

    def get_message(self, call):
        return self._shown(self._message(call, Permission.READ_HISTORY))

    def edit_message(self, call):
        message = self._message(call)
        if message.author is not self._world.bot:
            raise Refusal(403, 50005, "Cannot edit a message authored by another user")
        return self._shown(self._edit(message, call.body, call.files))

    def delete_message(self, call):
        self._gateway.delete(self._message(call))

    def add_reaction(self, call):
        message = self._message(call, Permission.ADD_REACTIONS | Permission.READ_HISTORY)
        message.reactions.setdefault(call.params["emoji"], time.time())

    def remove_reaction(self, call):
        self._message(call).reactions.pop(call.params["emoji"], None)

    # Interactions

    def callback(self, call):
        interaction = self._world.interactions.get(call.params["token"])
        if interaction and interaction.acknowledged_at:
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        if interaction is None or time.time() > interaction.sent_at + FIRST_RESPONSE:
            raise Refusal(404, 10062, "Unknown interaction")
        kind, data = call.body["type"], call.body.get("data") or {}
        if kind in (REPLY, DEFER_REPLY):
            loading = kind == DEFER_REPLY
            interaction.original = self._post(interaction.channel, data, call.files, None, loading)
        elif kind == UPDATE:
            interaction.original = self._edit(interaction.source, data, call.files)
        elif kind == DEFER_UPDATE:
            interaction.original = interaction.source
        elif kind == MODAL:
            assert all(part["type"] != 1 for part in data["components"]), (
                "a field in an action row is deprecated"
            )
            interaction.modal = data
        interaction.acknowledged_at = time.time()
        if call.params.get("with_response") in ("1", "true"):
            return self._callback_result(interaction, kind)
        return None

    def followup(self, call):
        interaction = self._interaction(call)
        loading = interaction.original and interaction.original.loading
        assert not loading, "a follow-up that fills in a deferred response is deprecated"
        interaction.followups.append(self._post(interaction.channel, call.body, call.files))
        return self._shown(interaction.followups[-1])

    def get_response(self, call):
        return self._shown(self._response(call))

    def edit_response(self, call):
        return self._shown(self._edit(self._response(call), call.body, call.files))

    def delete_response(self, call):
        interaction, message = self._interaction(call), self._response(call)
        self._gateway.delete(message)
        if message is interaction.original:
            interaction.original = None

    def _callback_result(self, interaction, kind):
        about, resource = {"id": str(interaction.id), "type": interaction.type}, {"type": kind}
        if message := interaction.original:
            about["response_message_id"] = str(message.id)
            about["response_message_loading"] = message.loading
            about["response_message_ephemeral"] = message.private
        if kind in (REPLY, UPDATE):
            resource["message"] = self._shown(message)
        return {"interaction": about, "resource": resource}

    # Finding what a call refers to

    def _channel(self, call, needed=0):
        channel = self._world.channels.get(call.channel_id)
        if channel is None:
            raise Refusal(404, 10003, "Unknown Channel")
        if channel.guild and not channel.guild.available:
            raise Refusal(503, 0, "Service Unavailable")
        hidden = Permission.VIEW_CHANNEL in channel.denied or not channel.joined
        if hidden or not self._world.has_bot(channel):
            raise Refusal(403, 50001, "Missing Access")
        if channel.denied & needed:
            raise Refusal(403, 50013, "Missing Permissions")
        return channel

    def _message(self, call, needed=0):
        message = self._channel(call, needed).messages.get(int(call.params["message"]))
        if message is None or message.private:
            raise Refusal(404, 10008, "Unknown Message")
        return message

    def _interaction(self, call):
        interaction = self._world.interactions.get(call.params["token"])
        if interaction is None or not interaction.acknowledged_at:
            raise Refusal(404, 10015, "Unknown Webhook")
        if time.time() > interaction.sent_at + TOKEN_LIFE:
            raise Refusal(401, 50027, "Invalid Webhook Token")
        return interaction

    def _response(self, call):
        interaction, wanted = self._interaction(call), call.params["message"]
        if wanted == "@original":
            wanted = interaction.original.id if interaction.original else 0
        if message := interaction.channel.messages.get(int(wanted)):
            return message
        raise Refusal(404, 10008, "Unknown Message")

    # Changing it

    def _post(self, channel, body, files, reply_to=None, loading=False):
        parts = _parts(body)
        if not (loading or files or any(parts.values())):
            raise Refusal(400, 50006, "Cannot send an empty message")
        private = bool(body.get("flags", 0) & payloads.EPHEMERAL)
        parts |= {"files": files, "reply_to": reply_to, "private": private, "loading": loading}
        message = self._world.add_message(channel, self._world.bot, **parts)
        if not (private or loading):
            channel.as_posted.append(copy(message))
        self._gateway.publish_message("MESSAGE_CREATE", message)
        return message

    def _edit(self, message, body, files):
        for name, value in _parts(body).items():
            setattr(message, name, value)
        if "attachments" in body:
            kept = {attachment.get("filename") for attachment in body["attachments"]}
            message.files = {name: data for name, data in message.files.items() if name in kept}
        message.files = message.files | files
        if message.loading and not message.private:
            message.channel.as_posted.append(copy(message))
        message.edited_at, message.loading = time.time(), False
        self._gateway.publish_message("MESSAGE_UPDATE", message)
        return message

    def _shown(self, message):
        return payloads.message(self._world, message, readable=self._world.message_content)


def _as_stored(part, translated):
    stored = {}
    for name, value in part.items():
        if name == "default_member_permissions":
            stored[name] = value and str(value)
        elif name in ("options", "choices") and value:
            stored[name] = [_as_stored(each, translated) for each in value]
        elif (
            value not in (None, [])
            and value is not False
            and (translated or "localizations" not in name)
        ):
            stored[name] = value
    return stored


def _parts(body):
    empty = {"content": "", "components": [], "embeds": []}
    parts = {name: body[name] or nothing for name, nothing in empty.items() if name in body}
    if len(parts.get("content", "")) > 2_000:
        raise _invalid("content must be 2000 or fewer in length")
    return parts


def _invalid(detail):
    return Refusal(400, 50035, f"Invalid Form Body: {detail}")
