extends "screen.gd"
## Shown until every seat is taken, and for as long as the game only hosts.


func _ready() -> void:
	%Close.pressed.connect(game.show_title)


func refresh() -> void:
	var venue: Venue = match_game.venue
	%Heading.text = tr("Looking for the host") if venue.is_cut_off() else tr("Waiting for players")
	%Detail.text = venue.address if venue.mode in [Venue.Mode.JOIN, Venue.Mode.WATCH] else ""
	if venue.mode in [Venue.Mode.HOST, Venue.Mode.SERVE]:
		%Detail.text = tr("Others can join at this machine's address, on port {port}.").format(
			{"port": match_game.port}
		)
