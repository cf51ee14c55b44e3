"""The selected body."""

from .. import dom, formats
from ..describe import body_facts
from . import Panel


class Card(Panel):
    def connect(self) -> None:
        app = self.app
        dom.on_click("card-close", lambda: app.select(None))
        dom.on_click("card-follow", self._toggle_following)

    def _is_followed(self) -> bool:
        scene = self.app.scene
        return scene.cast.place(scene.followed) == scene.cast.place(scene.selected)

    def _toggle_following(self) -> None:
        scene, usual = self.app.scene, self.app.simulation.scenario.view.follow
        self.app.follow(scene.selected if not self._is_followed() else None if usual == scene.followed else usual)

    def changed(self) -> None:
        dom.put("card", hidden=self.app.scene.cast.place(self.app.scene.selected) is None)
        dom.put("card-follow", ariaPressed=str(self._is_followed()).lower())
        self._portrait_due = True
        self.refresh()

    def refresh(self) -> None:
        scene = self.app.scene
        place = scene.cast.place(scene.selected)
        if place is None:
            dom.show("selected-facts", "")
            return
        name = scene.cast.names[place]
        status, bound, facts = body_facts(self.app.simulation, name)
        dom.show("card-name", name)
        dom.show("card-status", status)
        dom.put("card-status", className="status" if bound else "status warn")
        dom.show("card-facts", formats.facts(facts))
        dom.show("selected-facts", formats.facts({"State": status} | facts))
        if self._portrait_due and dom.element("tools").hidden:
            self._portrait_due = False
            self.app.stage.paint_portrait("portrait", place)
