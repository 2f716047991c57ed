extends SceneTree
## One process of `test_processes.gd`. Its user arguments are `host`, or a port, a ticket's file and the round at which
## to stop playing. It prints a line of JSON at each step.

const LOOPBACK = "127.0.0.1"

var _content = CombatContent.open("res://content/match")
var _network = CombatNetwork.new()
var _bot = CombatBot.new()
var _arguments = OS.get_cmdline_user_args()


func _initialize():
	OS.low_processor_usage_mode_sleep_usec = 1000
	_network.name = "Network"
	root.add_child(_network)
	root.add_child(_bot)
	await process_frame
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	if _arguments[0] == "host":
		peer.create_server(0)
		_network.open_match("a", _content, &"match", {"encounter": "match", "seed": 1, "packets_per_second": 10000})
		_network.match_ended.connect(func(id): _tell_ending(_network.get_match(id).get_session()))
		_tell({"port": peer.host.get_local_port()})
	else:
		peer.create_client(LOOPBACK, int(_arguments[0]))
		_network.ticket_path = _arguments[1]
		_network.join("a", _content, LOOPBACK).seated.connect(_play)
	get_multiplayer().server_relay = false
	get_multiplayer().multiplayer_peer = peer


func _play(seat):
	_tell({"seated": _describe_hand(seat)})
	_bot.options = {"bot": "greedy"}
	_bot.pause = 0
	_bot.seat = seat
	seat.changed.connect(_follow)


func _follow():
	var seat = _bot.seat
	if not seat.is_in_encounter():
		_tell_ending(seat)
	elif seat.is_awaited() and seat.get_encounter().round == int(_arguments[2]):
		_bot.seat = null
		seat.changed.disconnect(_follow)
		_tell({"stopped": _describe_hand(seat)})


func _describe_hand(seat):
	return [seat.get_id(), seat.get_encounter().round, seat.get_zone(&"hand").cards.map(func(card): return card.id)]


func _tell_ending(sight):
	var board = sight.get_actors().map(func(actor): return [actor.id, actor.resources.health.current])
	_tell({"ended": [sight.get_encounter().winner, sight.get_encounter().round, board]})


func _tell(news):
	print(JSON.stringify(news))
