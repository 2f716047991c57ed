@icon("../../icons/cardwright.svg")
class_name CombatMatchGame
extends CombatGame
## Plays a package as a match of two sides: against a bot, at one screen, or over the network.
##
## Make it the root of a scene, and set [member CombatGame.content_path]. Its screens read one [CombatSeat], so they
## cannot show what that seat may not know.
## [br]The user argument `--serve` hosts matches without playing in them, `--player=NAME` tells two players on one
## machine apart, and `--bot` has bots play one match, print how it ends and quit.

const Venue := preload("venue.gd")
## The scenes that differ from those of a run.
const _MATCH_SCENES: Dictionary[StringName, String] = {
	&"title": "lobby",
	&"waiting": "waiting",
	&"curtain": "curtain",
	&"fight": "board",
	&"ending": "ending",
	&"menu": "menu",
	&"actor": "piece",
}

## The fight that is played. If this is empty, the package's first.
@export var encounter_id: StringName
## How the bot plays, as for [method CombatSeat.suggest_command].
@export var bot_options: Dictionary = {"bot": "greedy"}

@export_group("Network")
## The port that it hosts on, and that it joins if the address names none.
@export_range(0, 65535) var port: int = 24816
## The address that it hosts on. `*` stands for all of the machine's.
@export var bind_address: String = "*"
## How long a turn of a hosted match may take, or 0 for no limit.
@export var turn_seconds: float = 90.0
## As [member CombatNetwork.ticket_path].
@export var ticket_path: String = "user://cardwright.ticket"

@export_group("Scenes")
## Shown until every seat is taken.
@export var waiting_scene: PackedScene
## Hides the board while the screen is handed to the next player.
@export var curtain_scene: PackedScene

## Has the match's connection, its players at this screen, and its bots.
var venue: Venue = Venue.new(self)


func _init() -> void:
	super()
	add_child(venue)
	venue.seated.connect(_sit_down)
	venue.company_changed.connect(_follow_company)
	venue.turned_away.connect(_go_back)


func show_title() -> void:
	venue.close()
	play.seat = null
	super()


## Opens or joins a match, and gives whether it could. `decks` has a deck code for each player here, or an empty text.
func start_match(mode: Venue.Mode, decks: PackedStringArray = [], address: String = "") -> bool:
	return _wait_unless(venue.open(mode, decks, address))


## Goes on with the saved match.
func continue_match() -> bool:
	return _wait_unless(venue.resume())


## The fight that a new match begins with; empty if the package has none.
func get_encounter_id() -> StringName:
	var ids: PackedStringArray = content.get_ids(&"encounters")
	return encounter_id if not encounter_id.is_empty() or ids.is_empty() else StringName(ids[0])


## Shows the board as the player who is awaited knows it, once the screen has been handed over.
func lift_curtain() -> void:
	play.seat = venue.get_awaited_seat()
	_show(&"fight")
	follow_session()


func follow_session() -> void:
	if play.seat == null or play.events.is_playing() or _screen_id == &"curtain":
		return
	venue.save()
	var is_asking: bool = play.seat.get_pending_choice() != null
	if _dialog_id == &"choice" and not is_asking:
		close_dialog()
	if not play.seat.is_awaited() and venue.get_awaited_seat() != null:
		_draw_curtain()
	else:
		_show(&"fight")
		if not play.seat.is_in_encounter() and (dialog == null or _dialog_id != &"ending"):
			venue.line.redials = false
			open_dialog(&"ending")
		elif is_asking and dialog == null:
			open_dialog(&"choice")
	settled.emit()


## Override it to host with another kind of peer. Null says that it cannot.
func _make_server() -> MultiplayerPeer:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.set_bind_ip(bind_address)
	return peer if peer.create_server(port) == OK else null


## Override it to join with another kind of peer. `address` is what the player has typed.
func _make_client(address: String) -> MultiplayerPeer:
	var has_port: bool = address.count(":") == 1 or "]:" in address
	var host: String = (address.rsplit(":", true, 1)[0] if has_port else address).lstrip("[").rstrip("]")
	var host_port: int = address.rsplit(":", true, 1)[1].to_int() if has_port else port
	if host.is_empty() or host_port < 1 or host_port > 65535:
		return null
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	return peer if peer.create_client(host, host_port) == OK else null


func _get_scene_path(id: StringName) -> String:
	return "%smatch/%s.tscn" % [_FOLDER, _MATCH_SCENES[id]] if id in _MATCH_SCENES else super(id)


func _begin() -> void:
	for player: String in _user_arguments("--player="):
		ticket_path += "" if ticket_path.is_empty() else "." + player.validate_filename()
	super()
	if "--serve" in OS.get_cmdline_user_args() and not start_match(Venue.Mode.SERVE):
		push_error("the match cannot be hosted on port %d" % port)
		get_tree().quit(1)


func _let_bot_play() -> void:
	save_path = ""
	ticket_path = ""
	Engine.time_scale = Autopilot.SPEED
	settled.connect(_report_ending)
	if not start_match(Venue.Mode.BOTS):
		push_error("the match cannot begin: " + CombatSession.get_open_error())
		get_tree().quit(1)


func _report_ending() -> void:
	if not play.seat.is_in_encounter():
		print("The match ends in ", play.seat.get_encounter().outcome)
		get_tree().quit()


func _wait_unless(objection: String) -> bool:
	if objection.is_empty():
		_show(&"waiting")
	else:
		venue.close()
		play.complained.emit(objection)
	return objection.is_empty()


## At one screen, nobody's hand is shown before its player asks.
func _sit_down(seat: CombatSeat) -> void:
	if venue.mode != Venue.Mode.ONE_SCREEN:
		play.seat = seat
	elif venue.get_awaited_seat() != null:
		_draw_curtain()


func _draw_curtain() -> void:
	close_dialog()
	play.seat = null
	_show(&"curtain")


func _follow_company() -> void:
	if _screen_id == &"waiting":
		_refresh()


func _go_back(reason: String) -> void:
	show_title()
	play.complained.emit(reason)
