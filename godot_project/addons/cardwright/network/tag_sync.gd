@icon("../icons/tag_set.svg")
class_name TagSync
extends Node
## Keeps a [TagSet] the same on every peer.
##
## Give the node the same path on each peer. On its multiplayer authority, which is the server by default,
## [member tags] is an ordinary set. Everywhere else it becomes a replica, which scripts read and listen to. The node
## may be made before or after the peers connect, on either side.

## On a replica, [method is_synced] has changed.
signal synced_changed(synced: bool)

## The set to keep in step. If none is given, it is a new one with the project's tag file.
@export var tags: TagSet:
	get:
		if tags == null:
			tags = TagSet.new()
		return tags
	set(value):
		tags = value
		_authority = 0
## Whether replicas learn every count. Otherwise a present tag counts once, unless a rule about actions compares it.
@export var send_counts: bool = false:
	set(value):
		send_counts = value
		_restart_stream()
## Whether replicas learn every value. Otherwise a value is 0, unless a rule about actions compares it.
@export var send_values: bool = false:
	set(value):
		send_values = value
		_restart_stream()
## Whether a peer sees the set, unless [method set_visibility_for] says otherwise.
@export var public_visibility: bool = true:
	set(value):
		public_visibility = value
		_are_observers_stale = true
## The multiplayer channel for its packets, which are reliable.
@export var channel: int = 0

var _api: SceneMultiplayer
var _link: Link
var _address: int
# What the role was last worked out from. No peer has the id 0, so that makes it stale.
var _peer: MultiplayerPeer
var _own_id: int
var _authority: int

var _stream: TagStream
var _visibility: Dictionary[int, bool] = {}
# Each peer that sees the set, and whether it has had a snapshot.
var _observers: Dictionary[int, bool] = {}
var _are_observers_stale: bool = true

var _is_synced: bool = false
var _wants_snapshot: bool = false
var _last_error: StringName


func _init() -> void:
	# A packet then holds all that the game did in the frame, even a paused one.
	process_physics_priority = 1000
	process_mode = PROCESS_MODE_ALWAYS


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE, NOTIFICATION_PATH_RENAMED:
			_leave()
			_join()
		NOTIFICATION_EXIT_TREE:
			_leave()


func _ready() -> void:
	_follow_role()


func _physics_process(_delta: float) -> void:
	if _api != multiplayer:
		_leave()
		_join()
	if not _follow_role():
		return
	if _own_id == _authority:
		_send_changes()
	elif _wants_snapshot and _authority in _api.get_peers():
		_wants_snapshot = false
		_send(_authority, Link.Kind.REQUEST)


## Shows or hides the set for one peer; the peer 0 stands for [member public_visibility]. A replica that loses sight
## of its set becomes empty.
func set_visibility_for(peer: int, visible: bool) -> void:
	if peer == 0:
		public_visibility = visible
		return
	_visibility[peer] = visible
	_are_observers_stale = true


## Whether [param peer] may see the set.
func get_visibility_for(peer: int) -> bool:
	return _visibility.get(peer, public_visibility)


## Whether [member tags] is up to date: always on the authority, and on a replica from its snapshot until it loses
## sight, a packet or the connection.
func is_synced() -> bool:
	return _is_synced or not tags.is_replica()


func _join() -> void:
	_api = multiplayer as SceneMultiplayer if is_inside_tree() else null
	if _api == null:
		return
	_link = Link.of(_api)
	_address = _link.register(_api, self, _on_message)
	_api.peer_connected.connect(_on_peer_connected)
	_api.peer_disconnected.connect(_on_peer_disconnected)
	_authority = 0


func _leave() -> void:
	if _api == null:
		return
	if _is_connected():
		for peer: int in _observers.keys().filter(func(own: int) -> bool: return own in _api.get_peers()):
			_send(peer, Link.Kind.HIDE)
	_observers.clear()
	_api.peer_connected.disconnect(_on_peer_connected)
	_api.peer_disconnected.disconnect(_on_peer_disconnected)
	_link.unregister(_api, _address)
	_link = null
	_api = null


func _is_connected() -> bool:
	var peer: MultiplayerPeer = _api.multiplayer_peer
	return peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


# Makes the set a replica or an ordinary one, as the connection now has it. Says whether packets can be sent.
func _follow_role() -> bool:
	if _api == null:
		return false
	var peer: MultiplayerPeer = _api.multiplayer_peer
	if peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED:
		_authority = 0
		_set_synced(false)
		return false
	var authority: int = get_multiplayer_authority()
	var own_id: int = peer.get_unique_id() if peer != null else authority
	if peer != _peer or own_id != _own_id or authority != _authority:
		_peer = peer
		_own_id = own_id
		_authority = authority
		_observers.clear()
		_restart_stream()
		_wants_snapshot = own_id != authority
		if _wants_snapshot or tags.is_replica():
			tags.set_replica(_wants_snapshot)
		_set_synced(false)
	# A handler of one of those signals may have taken the node out of the tree.
	return _api != null and _is_connected()


func _restart_stream() -> void:
	_stream = null
	_are_observers_stale = true
	for peer: int in _observers:
		_observers[peer] = false


func _send_changes() -> void:
	if _are_observers_stale:
		_find_observers()
	if _observers.is_empty():
		return
	if _stream == null:
		_stream = tags.create_stream(send_counts, send_values)
		if _stream == null:
			# The set has no tag file, which it has reported.
			_observers.clear()
			return
	var delta: PackedByteArray = _stream.take_delta_packet()
	for peer: int in _observers:
		if not _observers[peer]:
			_observers[peer] = true
			_send(peer, Link.Kind.TAGS, _stream.make_snapshot_packet())
		elif not delta.is_empty():
			_send(peer, Link.Kind.TAGS, delta)


func _find_observers() -> void:
	_are_observers_stale = false
	for peer: int in _api.get_peers():
		if get_visibility_for(peer):
			_observers.get_or_add(peer, false)
		elif _observers.erase(peer):
			_send(peer, Link.Kind.HIDE)


func _send(peer: int, kind: Link.Kind, packet: PackedByteArray = []) -> void:
	_api.send_bytes(Link.message(_address, kind, packet), peer, MultiplayerPeer.TRANSFER_MODE_RELIABLE, channel)


func _on_message(sender: int, kind: Link.Kind, packet: PackedByteArray) -> void:
	if not _follow_role():
		return
	if kind == Link.Kind.REQUEST:
		if sender in _observers:
			_observers[sender] = false
	elif sender == _authority and kind == Link.Kind.HIDE:
		tags.set_replica(true)
		_set_synced(false)
	elif sender == _authority and kind == Link.Kind.TAGS:
		_receive(packet)


func _receive(packet: PackedByteArray) -> void:
	var result: TagResult = tags.receive(packet)
	# Another snapshot cannot cure a sender whose tag file differs.
	_wants_snapshot = result.code in [&"out_of_sync", &"damaged_packet"]
	if result.code not in [&"", &"out_of_sync", _last_error]:
		push_error("%s: %s: %s" % [name, result.code, result.message])
	_last_error = result.code
	_set_synced(result.ok)


func _set_synced(synced: bool) -> void:
	if synced != _is_synced:
		_is_synced = synced
		synced_changed.emit(synced)


func _on_peer_connected(peer: int) -> void:
	_are_observers_stale = true
	_wants_snapshot = _wants_snapshot or (peer == _authority and _own_id != _authority)


func _on_peer_disconnected(peer: int) -> void:
	_observers.erase(peer)
	_visibility.erase(peer)
	if peer == _authority:
		_set_synced(false)


# Hands the messages of one SceneMultiplayer to the nodes that they are for. It is no script of its own, because an
# export of chosen scenes would leave that out.
#
# Messages travel as raw bytes and not as remote calls, since Godot reports an error for a call whose node does not
# exist on the other side yet. A message for such a node is dropped: the node asks for a snapshot once it is made.
class Link:
	enum Kind { TAGS, HIDE, REQUEST }

	const META: StringName = &"_cardwright_tag_link"
	# The bytes "CWTS". The node's address and the kind follow, and then a tag packet.
	const MARK: int = 0x53545743
	const HEAD_BYTES: int = 13

	var _receivers: Dictionary[int, Callable] = {}

	# The link of [param api], which keeps it for as long as a node is registered.
	static func of(api: SceneMultiplayer) -> Link:
		if not api.has_meta(META):
			var link: Link = Link.new()
			api.peer_packet.connect(link._on_peer_packet)
			api.set_meta(META, link)
		return api.get_meta(META)

	static func message(address: int, kind: Kind, packet: PackedByteArray) -> PackedByteArray:
		var head: PackedByteArray = []
		head.resize(HEAD_BYTES)
		head.encode_u32(0, MARK)
		head.encode_s64(4, address)
		head.encode_u8(12, kind)
		return head + packet

	# Returns the node's address, which is the same on each peer that has it at the same path below the API's root.
	func register(api: SceneMultiplayer, node: Node, receive: Callable) -> int:
		var path: String = String(node.get_path()).trim_prefix(String(api.root_path))
		var address: int = path.sha256_buffer().decode_s64(0)
		_receivers[address] = receive
		return address

	func unregister(api: SceneMultiplayer, address: int) -> void:
		_receivers.erase(address)
		if _receivers.is_empty():
			api.peer_packet.disconnect(_on_peer_packet)
			api.remove_meta(META)

	func _on_peer_packet(sender: int, bytes: PackedByteArray) -> void:
		if bytes.size() >= HEAD_BYTES and bytes.decode_u32(0) == MARK and bytes.decode_s64(4) in _receivers:
			_receivers[bytes.decode_s64(4)].call(sender, bytes.decode_u8(12), bytes.slice(HEAD_BYTES))
