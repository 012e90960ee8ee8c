// Which regions the call tree lists, and in what order.
"use strict";

{
  // A tree opens as far as regions have this share of the time, or wholly if it is small.
  const OPEN_SHARE = 0.05;
  const SMALL_TREE = 40;

  pps.TreeRows = class {
    #model;
    #open;
    // During a search: the matches and their ancestors.
    #found = null;
    // { value(region), descending }, or null for the order of the profile.
    order = null;

    constructor(model) {
      this.#model = model;
      this.#openAtFirst();
    }

    #openAtFirst() {
      const model = this.#model;
      const small = model.regions.length <= SMALL_TREE;
      this.#open = new Set(
        model.regions.filter(({ time }) => small || !(model.share(time) < OPEN_SHARE)),
      );
    }

    isOpen(region) {
      return this.#open.has(region);
    }

    setOpen(regions, open) {
      for (const region of regions) {
        if (open) this.#open.add(region);
        else this.#open.delete(region);
      }
    }

    hides(region) {
      return this.#found !== null && !this.#found.has(region);
    }

    // Returns the regions that match.
    search(text) {
      const wanted = text.toLowerCase();
      const matches = this.#model.regions.filter(({ name }) => name.toLowerCase().includes(wanted));
      this.#found = wanted ? new Set() : null;
      if (!wanted) {
        this.#openAtFirst();
        return matches;
      }
      for (const match of matches) {
        for (let at = match; at && !this.#found.has(at); at = at.parent) this.#found.add(at);
      }
      this.setOpen(this.#found, true);
      return matches;
    }

    // Regions without a value come last, in either direction.
    #sorted(siblings) {
      if (!this.order) return siblings;
      const { value, descending } = this.order;
      const known = (key) => typeof key === "string" || Number.isFinite(key);
      const keyed = siblings.map((region) => [value(region), region]);
      keyed.sort(([a], [b]) => known(b) - known(a) || ((a > b) - (a < b)) * (descending ? -1 : 1));
      return keyed.map(([, region]) => region);
    }

    list() {
      const rows = [];
      const add = (siblings) => {
        for (const region of this.#sorted(siblings.filter((one) => !this.hides(one)))) {
          rows.push(region);
          if (this.isOpen(region)) add(region.children);
        }
      };
      add(this.#model.roots);
      return rows;
    }
  };
}
