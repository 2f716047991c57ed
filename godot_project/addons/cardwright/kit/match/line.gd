extends Node
## The connection of a match. It has a [MultiplayerAPI] of its own, and dials again when it loses the host.

const REDIAL_MILLISECONDS: int = 1000
## ENet gives a silent peer up at its first retry after this long. Its own limit is half a minute.
const SILENCE_MILLISECONDS: int = 6000

var network: CombatNetwork = CombatNetwork.new()
## Whether it dials again.
var redials: bool = false

var _api: SceneMultiplayer = SceneMultiplayer.new()
var _make_peer: Callable
var _dialled_at: int


func _init() -> void:
	network.name = "Network"
	add_child(network)
	# Players have nothing to say to one another.
	_api.server_relay = false
	_api.peer_connected.connect(_limit_silence)
	process_mode = PROCESS_MODE_ALWAYS


func _enter_tree() -> void:
	get_tree().set_multiplayer(_api, get_path())


func _exit_tree() -> void:
	hang_up()
	get_tree().set_multiplayer(null, get_path())


func _process(_delta: float) -> void:
	var peer: MultiplayerPeer = _api.multiplayer_peer
	var is_down: bool = peer == null or peer.get_connection_status() == MultiplayerPeer.CONNECTION_DISCONNECTED
	if redials and is_down and Time.get_ticks_msec() - _dialled_at > REDIAL_MILLISECONDS:
		_dial()


## Gives whether there is a peer to listen with.
func listen(server: MultiplayerPeer) -> bool:
	if server != null:
		_api.multiplayer_peer = server
	return server != null


## `make_peer` gives a peer that is connecting, or null. Gives whether it did.
func dial(make_peer: Callable) -> bool:
	_make_peer = make_peer
	redials = _dial()
	return redials


func hang_up() -> void:
	redials = false
	if _api.multiplayer_peer != null:
		_api.multiplayer_peer.close()
	_api.multiplayer_peer = OfflineMultiplayerPeer.new()


func _dial() -> bool:
	_dialled_at = Time.get_ticks_msec()
	var peer: MultiplayerPeer = _make_peer.call()
	if peer != null:
		_api.multiplayer_peer = peer
		_limit_silence(MultiplayerPeer.TARGET_PEER_SERVER)
	return peer != null


func _limit_silence(id: int) -> void:
	var peer: ENetMultiplayerPeer = _api.multiplayer_peer as ENetMultiplayerPeer
	if peer != null and (id == MultiplayerPeer.TARGET_PEER_SERVER or _api.is_server()):
		peer.get_peer(id).set_timeout(0, SILENCE_MILLISECONDS, SILENCE_MILLISECONDS)
