@icon("../icons/session.svg")
class_name CombatNetwork
extends Node
## Carries matches between a host and its players, over whatever peer the [MultiplayerAPI] has.
##
## Give the node the same path on each peer, before they connect. Its multiplayer authority, which is the server by
## default, opens matches. Any peer joins them, the host included.

## On the host: nobody is awaited in that match any more. It stays open until [method close_match].
signal match_ended(id: String)
## On a player's end: [method is_host_reachable] has changed.
signal host_reachable_changed(is_reachable: bool)

const Tickets := preload("match_tickets.gd")
## How often the matches' clocks move on.
const _TICK_MICROSECONDS: int = 100_000
## A match that has sent nothing is asked whether it is over only once in this many ticks, since asking takes time.
const _QUIET_TICKS: int = 50
## A message is a match's address, and then a packet.
const _HEAD_BYTES: int = 8
## How often in one tick a peer is told that there is no such match.
const _MOST_MISSES: int = 4

## The file of the secret that this player's tickets are made from. Two players on one machine need one each. If it is
## empty, the secret lasts as long as the node.
@export var ticket_path: String = "user://cardwright.ticket"

# These four are by address.
var _matches: Dictionary[int, CombatMatch] = {}
var _ids: Dictionary[int, String] = {}
var _ended: Dictionary[int, bool] = {}
var _stirred: Dictionary[int, bool] = {}
# For each peer that can be written to, the addresses that it has written to.
var _visits: Dictionary[int, Dictionary] = {}
var _misses: Dictionary[int, int] = {}
var _ticks: int = 0
var _last_tick: int = Time.get_ticks_usec()

# The players of this node's own matches, by their negative peer numbers.
var _locals: Dictionary[int, CombatClient] = {}
var _last_local: int = 0
# The players of the host's matches, by address.
var _remotes: Dictionary[int, CombatClient] = {}
var _tickets: Tickets = Tickets.new()

var _api: MultiplayerAPI
# The instance id of the connected peer, or 0.
var _connection: int = 0
var _is_reachable: bool = false


func _init() -> void:
	# The other players' time goes on while this game is paused.
	process_mode = PROCESS_MODE_ALWAYS


func _process(_delta: float) -> void:
	_follow_connection()
	var elapsed: int = Time.get_ticks_usec() - _last_tick
	if elapsed >= _TICK_MICROSECONDS:
		_last_tick += elapsed
		_tick(elapsed / 1e6)


## Opens a match in place of any with that id, or gives null and leaves [method CombatSession.get_open_error] to say
## why. The options are those of [method CombatMatch.create], and a `seed` for tests, which is otherwise a secret one.
func open_match(id: String, content: CombatContent, run: StringName, options: Dictionary = {}) -> CombatMatch:
	var rest: Dictionary = options.duplicate()
	rest.erase("seed")
	var secret: int = Crypto.new().generate_random_bytes(8).decode_s64(0)
	return _adopt(id, CombatMatch.create(content, run, options.get("seed", secret), rest))


## Goes on with a match from its [method CombatMatch.save_text], or gives null. If [param content] is what the match
## plays, it is shared and not compiled again.
func restore_match(id: String, text: String, content: CombatContent = null) -> CombatMatch:
	return _adopt(id, CombatMatch.restore(text, content))


## Writes a match that has begun to a file, whole or not at all.
func save_match(id: String, path: String) -> Error:
	var text: String = "" if get_match(id) == null else get_match(id).save_text()
	if text.is_empty():
		return ERR_UNAVAILABLE
	var file: FileAccess = FileAccess.open(path + ".tmp", FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var is_written: bool = file.store_string(text)
	file.close()
	return DirAccess.rename_absolute(path + ".tmp", path) if is_written else ERR_FILE_CANT_WRITE


## As [method restore_match], from the file that [method save_match] wrote.
func load_match(id: String, path: String, content: CombatContent = null) -> CombatMatch:
	return restore_match(id, FileAccess.get_file_as_string(path), content)


## Forgets a match, and tells the peers that were at it.
func close_match(id: String) -> void:
	var address: int = _address_of(id)
	if not _matches.has(address):
		return
	_matches[address].packet_ready.disconnect(_pass_on)
	for table: Dictionary in [_matches, _ids, _ended, _stirred]:
		table.erase(address)
	for peer: int in _visits:
		if _visits[peer].erase(address):
			_send_to_client(peer, CombatMatch.get_no_such_match_packet(), address)


## Null unless this node has opened it.
func get_match(id: String) -> CombatMatch:
	return _matches.get(_address_of(id))


func get_match_ids() -> PackedStringArray:
	return PackedStringArray(_ids.values())


## Asks for a seat at this node's own match of that id or else at the host's, as soon as it is reachable and again after
## each reconnection. [param host] is the name that the player knows the host by, such as its address: the ticket is
## made from it, so that one host cannot use it at another. [param request] is as for [method CombatClient.create], and
## so is a null result.
func join(id: String, content: CombatContent, host: String, request: Dictionary = {}) -> CombatClient:
	var ticket: String = request.ticket if request.has("ticket") else _tickets.make(ticket_path, [host, id])
	var client: CombatClient = CombatClient.create(content, request.merged({"ticket": ticket}))
	if client == null:
		return null
	var address: int = _address_of(id)
	if _matches.has(address):
		_last_local -= 1
		_locals[_last_local] = client
		_visits[_last_local] = {}
		client.packet_ready.connect(_send_to_own_match.bind(_last_local, address))
	else:
		# The host knows a peer by its number alone, so it has one place at a match.
		leave(_remotes.get(address))
		_remotes[address] = client
		client.packet_ready.connect(_send_to_host.bind(address))
	client.join()
	return client


## Gets up from a match. Once it has begun the seat is kept, and [method join] takes it back.
func leave(client: CombatClient) -> void:
	if _locals.find_key(client) != null:
		var peer: int = _locals.find_key(client)
		client.packet_ready.disconnect(_send_to_own_match)
		_locals.erase(peer)
		_lose_peer(peer)
	elif _remotes.find_key(client) != null:
		client.leave()
		client.packet_ready.disconnect(_send_to_host)
		_remotes.erase(_remotes.find_key(client))


## Whether this peer is connected to a host other than itself.
func is_host_reachable() -> bool:
	return _is_reachable


static func _address_of(id: String) -> int:
	return id.sha256_buffer().decode_s64(0)


static func _message(address: int, packet: PackedByteArray) -> PackedByteArray:
	var head: PackedByteArray = []
	head.resize(_HEAD_BYTES)
	head.encode_s64(0, address)
	return head + packet


static func _is_message(received: Variant) -> bool:
	return received is PackedByteArray and received.size() > _HEAD_BYTES


func _adopt(id: String, opened: CombatMatch) -> CombatMatch:
	if opened != null:
		close_match(id)
		var address: int = _address_of(id)
		_matches[address] = opened
		_ids[address] = id
		opened.packet_ready.connect(_pass_on.bind(address))
	return opened


func _tick(seconds: float) -> void:
	_misses.clear()
	_ticks += 1
	var ended: PackedStringArray = []
	for address: int in _matches:
		_matches[address].tick(seconds)
		var is_due: bool = _stirred.erase(address) or posmod(address, _QUIET_TICKS) == _ticks % _QUIET_TICKS
		if is_due and not _ended.has(address) and _matches[address].is_over():
			_ended[address] = true
			ended.append(_ids[address])
	# A handler may close a match, or open one.
	for id: String in ended:
		match_ended.emit(id)


func _get_connection() -> int:
	var peer: MultiplayerPeer = multiplayer.multiplayer_peer if is_inside_tree() else null
	var is_up: bool = peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	return peer.get_instance_id() if is_up else 0


func _follow_connection() -> void:
	if _api != multiplayer:
		if _api != null:
			_api.peer_disconnected.disconnect(_lose_peer)
		_api = multiplayer
		_api.peer_disconnected.connect(_lose_peer)
	# A peer that is closed or replaced says nothing of those that it was connected to.
	if _connection != _get_connection():
		_connection = _get_connection()
		for peer: int in _visits.keys().filter(func(own: int) -> bool: return own > 0):
			_lose_peer(peer)
		_set_reachable(false)
	if not _is_reachable and _connection != 0 and not is_multiplayer_authority():
		_set_reachable(get_multiplayer_authority() in _api.get_peers())


func _set_reachable(is_reachable: bool) -> void:
	if is_reachable == _is_reachable:
		return
	_is_reachable = is_reachable
	for client: CombatClient in _remotes.values() if is_reachable else []:
		client.join()
	host_reachable_changed.emit(is_reachable)


func _lose_peer(peer: int) -> void:
	if peer == get_multiplayer_authority():
		_set_reachable(false)
	# Deferred, since the others at its matches are told, and they may be leaving in the same poll.
	for address: int in _visits.get(peer, {}):
		_matches[address].disconnect_peer.call_deferred(peer)
	_visits.erase(peer)


# Deferred in both directions, so that a player here is answered after its call, as one elsewhere is.
func _send_to_own_match(packet: PackedByteArray, peer: int, address: int) -> void:
	_take.call_deferred(peer, address, packet)


func _send_to_host(packet: PackedByteArray, address: int) -> void:
	if _is_reachable and _connection == _get_connection():
		_to_host.rpc_id(get_multiplayer_authority(), _message(address, packet))


func _pass_on(peer: int, packet: PackedByteArray, address: int) -> void:
	_stirred[address] = true
	_send_to_client(peer, packet, address)


func _send_to_client(peer: int, packet: PackedByteArray, address: int) -> void:
	if _locals.has(peer):
		_deliver_here.call_deferred(peer, packet)
	elif _visits.has(peer) and _connection == _get_connection():
		_to_client.rpc_id(peer, _message(address, packet))


func _deliver_here(peer: int, packet: PackedByteArray) -> void:
	if _locals.has(peer):
		_locals[peer].receive(packet)


func _take(peer: int, address: int, packet: PackedByteArray) -> void:
	if not _visits.has(peer):
		return
	if _matches.has(address):
		_visits[peer][address] = true
		_matches[address].receive(peer, packet)
	elif _misses.get(peer, 0) < _MOST_MISSES:
		_misses[peer] = _misses.get(peer, 0) + 1
		_send_to_client(peer, CombatMatch.get_no_such_match_packet(), address)


# Both calls take anything from anyone, since Godot would log an error for each one that it refused itself.
@rpc("any_peer", "call_remote", "reliable")
func _to_host(message: Variant = null) -> void:
	var sender: int = multiplayer.get_remote_sender_id()
	if _is_message(message) and sender > 0 and is_multiplayer_authority():
		_follow_connection()
		_visits.get_or_add(sender, {})
		# One byte too many is enough for the match to refuse it.
		var end: int = _HEAD_BYTES + CombatMatch.MAX_PACKET_BYTES + 1
		_take(sender, message.decode_s64(0), message.slice(_HEAD_BYTES, end))


@rpc("any_peer", "call_remote", "reliable")
func _to_client(message: Variant = null) -> void:
	if _is_message(message) and multiplayer.get_remote_sender_id() == get_multiplayer_authority():
		var client: CombatClient = _remotes.get(message.decode_s64(0))
		if client != null:
			client.receive(message.slice(_HEAD_BYTES))
