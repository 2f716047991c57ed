extends Node
## Sets a match up. However it is played, each player is a client of a host, which may be this same game.

## The match has begun for a player at this screen.
signal seated(seat: CombatSeat)
## Somebody has come or gone, or the connection has.
signal company_changed
## The host will not have the player.
signal turned_away(reason: String)

enum Mode { BOT, ONE_SCREEN, HOST, JOIN, WATCH, SERVE, BOTS }

const Line := preload("line.gd")
const Lore := preload("../lore.gd")
const MATCH: String = "match"
## The ways to play that are saved, each with the extension of its file.
const SAVED: Dictionary[Mode, String] = {Mode.BOT: "bot", Mode.ONE_SCREEN: "shared", Mode.HOST: "hosted"}

var mode: Mode
var line: Line = Line.new()
## The players at this screen.
var clients: Array[CombatClient] = []
## What the player has last typed as the host's address.
var address: String

var _game: CombatMatchGame
var _bots: Dictionary[CombatClient, CombatBot] = {}
## When the clock was last read, in milliseconds.
var _updated_at: int


func _init(game: CombatMatchGame = null) -> void:
	_game = game
	add_child(line)
	line.network.host_reachable_changed.connect(company_changed.emit.unbind(1))


func _process(_delta: float) -> void:
	for bot: CombatBot in _bots.values():
		bot.set_process(not _game.play.events.is_playing())
	var served: CombatMatch = line.network.get_match(MATCH) if mode == Mode.SERVE else null
	if served != null and served.is_over() and "present" not in served.get_roster().seats.values():
		_open_match()


## Gives what went wrong, if anything did.
func open(new_mode: Mode, decks: PackedStringArray, host_address: String) -> String:
	close()
	mode = new_mode
	if mode not in [Mode.JOIN, Mode.WATCH]:
		return _take_seats(decks) if _open_match() else _word_open_error()
	address = host_address.strip_edges()
	if not line.dial(_game._make_client.bind(address)):
		return tr("That is not an address that can be reached.")
	var request: Dictionary = {"is_spectator": true} if mode == Mode.WATCH else _request(decks, 0)
	return "" if _join(address, request, false) else _word_open_error()


## As [method open], for the saved match.
func resume() -> String:
	close()
	for saved: Mode in SAVED:
		var path: String = _path_for(saved)
		if FileAccess.file_exists(path) and line.network.load_match(MATCH, path, _game.content) != null:
			mode = saved
			return _take_seats([])
	return tr("The save cannot be opened.")


func has_save() -> bool:
	return not _game.save_path.is_empty() and SAVED.keys().map(_path_for).any(FileAccess.file_exists)


## The match replaces any that was saved, and one that is over leaves nothing to continue.
func save() -> void:
	if mode not in SAVED or _game.save_path.is_empty():
		return
	var is_over: bool = line.network.get_match(MATCH).is_over()
	if not is_over and line.network.save_match(MATCH, _path_for(mode)) != OK:
		_game.play.complained.emit(tr("The game could not be saved."))
		return
	for saved: Mode in SAVED:
		if (is_over or saved != mode) and FileAccess.file_exists(_path_for(saved)):
			DirAccess.remove_absolute(_path_for(saved))


func close() -> void:
	# First, so that the guests of a saved match wait for it, and are not told that it is gone.
	line.hang_up()
	for client: CombatClient in clients + _bots.keys():
		line.network.leave(client)
	for bot: CombatBot in _bots.values():
		bot.seat = null
		bot.queue_free()
	clients.clear()
	_bots.clear()
	line.network.close_match(MATCH)


## That of a player at this screen whom the match waits for, or null.
func get_awaited_seat() -> CombatSeat:
	for client: CombatClient in clients:
		if client.get_seat() != null and client.get_seat().is_awaited():
			return client.get_seat()
	return null


## The ids of the seats that are `free`, `present` or `away`.
func get_seats(presence: String) -> Array:
	var source: RefCounted = line.network.get_match(MATCH) if clients.is_empty() else clients[0]
	var seats: Dictionary = {} if source == null else source.get_roster().get("seats", {})
	return seats.keys().filter(func(id: String) -> bool: return seats[id] == presence)


func is_cut_off() -> bool:
	return mode in [Mode.JOIN, Mode.WATCH] and not line.network.is_host_reachable()


## Negative if no clock runs.
func get_seconds_left() -> float:
	var seconds: float = -1.0 if clients.is_empty() else clients[0].get_seconds_left()
	return seconds if seconds < 0 else maxf(seconds - (Time.get_ticks_msec() - _updated_at) / 1000.0, 0.0)


func _path_for(saved: Mode) -> String:
	return "%s.%s" % [_game.save_path, SAVED[saved]]


func _open_match() -> bool:
	var options: Dictionary = {"encounter": _game.get_encounter_id()}
	if mode in [Mode.HOST, Mode.SERVE]:
		options.turn_seconds = _game.turn_seconds
	else:
		# Nobody else can write to it, and bots that are watched at speed play fast.
		options.packets_per_second = 1e6
	if not _game.first_seed.is_empty():
		options.seed = _game.first_seed
		_game.first_seed = ""
	return line.network.open_match(MATCH, _game.content, _game.get_run_id(), options) != null


func _take_seats(decks: PackedStringArray) -> String:
	if mode in [Mode.HOST, Mode.SERVE] and not line.listen(_game._make_server()):
		return tr("Port {port} cannot be opened.").format({"port": _game.port})
	var seats: int = line.network.get_match(MATCH).get_roster().seats.size()
	for index: int in {Mode.HOST: 1, Mode.SERVE: 0}.get(mode, seats):
		var is_bot: bool = mode == Mode.BOTS or (mode == Mode.BOT and index > 0)
		if not _join("player %d here" % index, _request(decks, index), is_bot):
			return _word_open_error()
	if mode == Mode.BOTS:
		_join("", {"is_spectator": true}, false)
	return ""


func _request(decks: PackedStringArray, index: int) -> Dictionary:
	var code: String = decks[index].strip_edges() if index < decks.size() else ""
	if code.is_empty():
		return {} if _game.deck == null or index > 0 else {"deck": _game.deck}
	return {"deck": code}


func _join(host: String, request: Dictionary, is_bot: bool) -> bool:
	line.network.ticket_path = _game.ticket_path
	var client: CombatClient = line.network.join(MATCH, _game.content, host, request)
	if client == null:
		return false
	client.refused.connect(_on_refused)
	if is_bot:
		var bot: CombatBot = CombatBot.new()
		bot.options = _game.bot_options
		bot.pause = 0.3
		add_child(bot)
		_bots[client] = bot
		client.seated.connect(func(seat: CombatSeat) -> void: bot.seat = seat)
	else:
		clients.append(client)
		client.seated.connect(_on_seated)
		client.roster_changed.connect(company_changed.emit)
	return true


func _on_seated(seat: CombatSeat) -> void:
	seat.changed.connect(func() -> void: _updated_at = Time.get_ticks_msec())
	seated.emit(seat)


func _on_refused(result: CombatResult) -> void:
	var seat: CombatSeat = null if clients.is_empty() else clients[0].get_seat()
	if seat == null or (seat.is_in_encounter() and result.code in [&"seat_unavailable", &"content_mismatch"]):
		turned_away.emit.call_deferred(Lore.as_sentence(result.message))
	elif seat.is_in_encounter():
		_game.play.complained.emit(Lore.word_refusal(result))
		_game.follow_session.call_deferred()


static func _word_open_error() -> String:
	return Lore.as_sentence(CombatSession.get_open_error().split(": ", true, 1)[-1])
