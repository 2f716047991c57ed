extends Node
## Plays the exported demo through its screens, for `cargo xtask verify demo`. It is that project's autoload.
##
## The game starts twice. The first time, the pilot stops in mid-fight. The second time, it finds the save and goes on.
## Lines that begin with `@@same` must be the same on every platform.

const Refusals = preload("refusals.gd")
const SEED = "7"
## Where the first sitting ends: in this fight, after so many of its commands.
const LAST_FIGHT = 2
const LAST_COMMAND = 4
const SPEED = 100.0

var _game
var _fights = 0
var _commands_in_fight = 0
var _is_resumed = false


func _ready():
	await get_tree().process_frame
	_game = get_tree().current_scene
	_game.settled.connect(_act, CONNECT_DEFERRED)
	_is_resumed = _game.play.has_save()
	await _show("title-again" if _is_resumed else "title")
	Engine.time_scale = SPEED
	if _is_resumed:
		_game.continue_run()
		print("@@same resumed ", _game.play.session.state_hash())
	else:
		_game.first_seed = SEED
		_game.start_run()
		_game.follow_session()


func _act():
	var play = _game.play
	if play.is_lost() or play.is_won():
		print("@@same ", "victory" if play.is_won() else "defeat")
		await _show("ending")
		await _try_the_rest()
		return
	_commands_in_fight = _commands_in_fight + 1 if play.session.is_in_encounter() else 0
	if _commands_in_fight == 1:
		_fights += 1
		if _is_resumed and _fights == 1:
			await _show("fight-again")
	if not _is_resumed and _fights == LAST_FIGHT and _commands_in_fight > LAST_COMMAND:
		await _leave()
		return
	var command = await play.session.suggest_command_async({"bot": "search", "effort": 2}).finished
	print("@@same ", command.type, " ", play.submit(command), " ", play.session.state_hash())


func _leave():
	print("@@same left ", _game.play.session.state_hash())
	await _show("fight")
	if OS.has_feature("web"):
		# Godot copies the save to the browser's storage in the background, which takes it many frames on a busy machine.
		for _frame in 60:
			await get_tree().process_frame
		Engine.get_singleton("JavaScriptBridge").eval("location.reload()")
	else:
		get_tree().quit()


func _try_the_rest():
	# Drawing without a graphics card would take most of each frame.
	_game.hide()
	for threads in [0, 2]:
		var options = {"count": 20, "bot": "greedy", "cards": true, "threads": threads}
		var polled = CombatSimulation.start(_game.content, &"crossing", options)
		while not polled.is_done():
			await get_tree().process_frame
		var awaited = CombatSimulation.start(_game.content, &"crossing", options)
		awaited.wait()
		print("@@same simulated ", polled.get_shard().sha256_text(), " ", awaited.get_shard().sha256_text())
	print("@@same refusals ", Refusals.new().try_all(self))
	print("@@done")
	get_tree().quit()


func _show(title):
	if DisplayServer.get_name() != "headless":
		await get_tree().create_timer(0.5, true, false, true).timeout
		await RenderingServer.frame_post_draw
		print("@@picture ", title, " ", get_viewport().get_texture().get_image().save_png_to_buffer().hex_encode())
