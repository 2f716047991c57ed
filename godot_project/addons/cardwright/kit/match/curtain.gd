extends "screen.gd"
## Stands between two players at one screen, so that neither sees the other's hand.


func _ready() -> void:
	%Ready.pressed.connect(match_game.lift_curtain)
	%Close.pressed.connect(game.show_title)


func refresh() -> void:
	var seat: CombatSeat = match_game.venue.get_awaited_seat()
	%Heading.text = tr("Hand over to {name}").format({"name": name_seat(seat.get_id(), seat)})
