extends VBoxContainer
## Says whom the match waits for, how long for, and who is away.

const Screen := preload("screen.gd")
## With fewer seconds left, the clock is a warning.
const HURRY: float = 15.0
const REREAD_MILLISECONDS: int = 100

var game: CombatMatchGame

var _read_at: int = -REREAD_MILLISECONDS


func _process(_delta: float) -> void:
	if Time.get_ticks_msec() - _read_at >= REREAD_MILLISECONDS:
		refresh()


func refresh() -> void:
	_read_at = Time.get_ticks_msec()
	var seat: CombatSeat = game.play.seat
	visible = seat != null and seat.is_in_encounter()
	if not visible:
		return
	var awaited: String = _name_seats(Array(seat.get_awaited_seats()))
	%Turn.text = tr("Your turn") if seat.is_awaited() else tr("Waiting for {name}").format({"name": awaited})
	var seconds: int = ceili(game.venue.get_seconds_left())
	%Clock.text = "" if seconds < 0 else "%d:%02d" % [floori(seconds / 60.0), seconds % 60]
	%Clock.modulate = get_theme_color(&"harm", &"Palette") if seconds < HURRY else Color.WHITE
	var away: Array = game.venue.get_seats("away")
	%Away.text = "" if away.is_empty() else tr("{name} is away").format({"name": _name_seats(away)})
	if game.venue.is_cut_off():
		%Away.text = tr("Looking for the host")


func _name_seats(ids: Array) -> String:
	return ", ".join(ids.map(Screen.name_seat.bind(game.play.seat)))
