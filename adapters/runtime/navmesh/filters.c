// Turns filters, which name areas, into tables of costs.
#include "navmesh.h"

#define MAX_COST 1e6f

uint32_t witsi_area_index(witsi_areas* areas, wits_name name)
{
    uint32_t index = 0;
    while (index < areas->count && areas->names[index] != name) {
        index++;
    }
    if (index == WITS_COUNT(areas->names)) {
        return WITSI_NONE;
    }
    areas->names[index] = name;
    areas->count += index == areas->count;
    return index;
}

wits_result witsi_too_many_areas(wits_error* error)
{
    return WITSI_REFUSE(error, LIMIT, "too many area types: the limit is %d", WITS_MAX_NAV_AREAS);
}

static wits_result apply_filter(witsi_area_costs* area_costs, witsi_areas* areas, const wits_nav_filter* filter,
                                wits_error* error)
{
    if (filter->cost_count > 0 && !filter->costs) {
        return WITSI_REFUSE(error, INVALID, "a filter's costs are null");
    }
    area_costs->name = filter->name;
    for (uint32_t i = 0; i < filter->cost_count; i++) {
        const wits_nav_cost* cost = &filter->costs[i];
        uint32_t area = witsi_area_index(areas, cost->area);
        if (area == WITSI_NONE) {
            return witsi_too_many_areas(error);
        }
        if (!cost->excluded && !(cost->cost > 0 && cost->cost <= MAX_COST)) {
            return WITSI_REFUSE(error, INVALID, "an area's cost must be above 0 and at most %d", (int)MAX_COST);
        }
        area_costs->costs[area] = cost->excluded ? 1 : cost->cost;
        area_costs->excluded = (area_costs->excluded & ~((uint64_t)1 << area)) | (uint64_t)(cost->excluded != 0)
                                                                                     << area;
    }
    return WITS_OK;
}

// Derives the lowest cost, which scales the A* heuristic, and finds the first filter with the same exclusions.
static void finish_area_costs(witsi_area_costs* cost_tables, uint32_t index)
{
    witsi_area_costs* area_costs = &cost_tables[index];
    area_costs->cheapest = 1;
    area_costs->uniform = true;
    for (uint32_t area = 0; area < WITSI_AREA_CAPACITY; area++) {
        area_costs->cheapest = witsi_minf(area_costs->cheapest, area_costs->costs[area]);
        area_costs->uniform &= area_costs->costs[area] == 1;
    }
    while (cost_tables[area_costs->islands].excluded != area_costs->excluded) {
        area_costs->islands++;
    }
}

// Table 0 is the default filter. Each named filter starts as a copy of it.
wits_result witsi_read_filters(witsi_nav_filters* filters, const wits_nav_filter* given, uint32_t count,
                               wits_error* error)
{
    // The default filter has a table whether or not it is given, so it may come first on top of the limit.
    if (count > WITS_MAX_NAV_FILTERS + (uint32_t)(count > 0 && given && !given[0].name)) {
        return WITSI_REFUSE(error, LIMIT, "a navmesh has at most %d filters", WITS_MAX_NAV_FILTERS);
    }
    if (count > 0 && !given) {
        return WITSI_REFUSE(error, INVALID, "the filters are null");
    }
    memset(filters, 0, sizeof *filters);
    witsi_area_costs* cost_tables = filters->cost_tables;
    for (uint32_t area = 0; area < WITSI_AREA_CAPACITY; area++) {
        cost_tables[0].costs[area] = 1;
    }
    filters->areas.count = filters->cost_table_count = 1;
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            if (given[k].name == given[i].name) {
                return WITSI_REFUSE(error, INVALID, "filters %u and %u have the same name", k, i);
            }
        }
        if (!given[i].name) {
            result = apply_filter(cost_tables, &filters->areas, &given[i], error);
        }
    }
    for (uint32_t i = 0; result == WITS_OK && i < count; i++) {
        if (given[i].name) {
            cost_tables[filters->cost_table_count] = cost_tables[0];
            result = apply_filter(&cost_tables[filters->cost_table_count++], &filters->areas, &given[i], error);
        }
    }
    for (uint32_t i = 0; i < filters->cost_table_count; i++) {
        finish_area_costs(cost_tables, i);
    }
    return result;
}
