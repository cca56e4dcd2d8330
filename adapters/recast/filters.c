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

static wits_result apply_filter(witsi_tariff* tariff, witsi_areas* areas, const wits_nav_filter* filter,
                                wits_error* error)
{
    if (filter->cost_count > 0 && !filter->costs) {
        return WITSI_REFUSE(error, INVALID, "a filter's costs are null");
    }
    tariff->name = filter->name;
    for (uint32_t i = 0; i < filter->cost_count; i++) {
        const wits_nav_cost* cost = &filter->costs[i];
        uint32_t area = witsi_area_index(areas, cost->area);
        if (area == WITSI_NONE) {
            return witsi_too_many_areas(error);
        }
        if (!cost->excluded && !(cost->cost > 0 && cost->cost <= MAX_COST)) {
            return WITSI_REFUSE(error, INVALID, "an area's cost must be above 0 and at most %d", (int)MAX_COST);
        }
        tariff->costs[area] = cost->excluded ? 1 : cost->cost;
        tariff->excluded = (tariff->excluded & ~((uint64_t)1 << area)) | (uint64_t)(cost->excluded != 0) << area;
    }
    return WITS_OK;
}

static void sum_up(witsi_tariff* tariffs, uint32_t index)
{
    witsi_tariff* tariff = &tariffs[index];
    tariff->cheapest = 1;
    tariff->uniform = true;
    for (uint32_t area = 0; area < WITSI_AREA_SLOTS; area++) {
        tariff->cheapest = witsi_lesser(tariff->cheapest, tariff->costs[area]);
        tariff->uniform &= tariff->costs[area] == 1;
    }
    while (tariffs[tariff->islands].excluded != tariff->excluded) {
        tariff->islands++;
    }
}

wits_result witsi_read_filters(wits_navmesh* navmesh, const wits_navmesh_desc* desc, wits_error* error)
{
    witsi_tariff* tariffs = navmesh->tariffs;
    for (uint32_t area = 0; area < WITSI_AREA_SLOTS; area++) {
        tariffs[0].costs[area] = 1;
    }
    navmesh->areas.count = navmesh->tariff_count = 1;
    wits_result result = WITS_OK;
    for (uint32_t i = 0; result == WITS_OK && i < desc->filter_count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            if (desc->filters[k].name == desc->filters[i].name) {
                return WITSI_REFUSE(error, INVALID, "filters %u and %u have the same name", k, i);
            }
        }
        result = desc->filters[i].name ? WITS_OK : apply_filter(tariffs, &navmesh->areas, &desc->filters[i], error);
    }
    for (uint32_t i = 0; result == WITS_OK && i < desc->filter_count; i++) {
        if (desc->filters[i].name) {
            tariffs[navmesh->tariff_count] = tariffs[0];
            result = apply_filter(&tariffs[navmesh->tariff_count++], &navmesh->areas, &desc->filters[i], error);
        }
    }
    for (uint32_t i = 0; i < navmesh->tariff_count; i++) {
        sum_up(tariffs, i);
    }
    navmesh->filter_area_count = navmesh->areas.count;
    return result;
}
